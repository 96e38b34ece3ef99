// Builds diagnostics, and finds the location that each is reported at.
#include "trace/characters.h"
#include "trace/parser_state.h"

// After this many errors, no more time is spent on suggestions.
enum { MOST_SUGGESTIONS = 1000 };

void sp_parser_report(sp_parser *parser, const sp_location *location, sp_severity severity,
                      sp_code code, uint32_t object, const char *message) {
    parser->errors += severity == SP_ERROR;
    parser->workspace.suggests = parser->errors < MOST_SUGGESTIONS;
    sp_string printable = {0};
    sp_string excerpt = {0};
    sp_append_printable(&printable, sp_slice_of(message));
    const int caret = sp_append_printable(&excerpt, (sp_slice){location->excerpt, location->caret});
    sp_append_printable(&excerpt, sp_slice_between(location->excerpt + location->caret,
                                                   location->excerpt + location->length));
    sp_diagnostic diagnostic = {.severity = severity,
                                .code = code,
                                .file = location->file,
                                .line = location->line,
                                .column = location->column,
                                .message = sp_string_text(&printable),
                                .excerpt = sp_string_text(&excerpt),
                                .caret = caret,
                                .object = object};
    parser->setup.report(parser->setup.context, &diagnostic);
    sp_release(&printable);
    sp_release(&excerpt);
}

static void locate(sp_parser *parser, const sp_token *token, bool past, sp_location *location) {
    if (parser->scope.root)
        *location = parser->scope.root->location;
    else
        sp_stream_locate(parser->stream, token, past, location);
}

void sp_diagnose(sp_parser *parser, const sp_token *token, bool past, sp_severity severity,
                 sp_code code, const char *format, ...) {
    const bool repeated = sp_replication_explains(&parser->replication, code);
    if (repeated && parser->replication.clashed)
        return;
    parser->replication.clashed |= repeated;
    va_list arguments;
    va_start(arguments, format);
    SP_AUTOFREE char *reason = sp_format_list(format, arguments);
    va_end(arguments);
    sp_string message = {0};
    sp_string_append(&message, reason);
    if (parser->scope.inside)
        sp_string_append_format(&message, " (inside %s)", parser->scope.inside);
    if (repeated)
        sp_string_append(&message, ". The trace began like this; if a second replication starts "
                                   "here, it is left out, and needs a file or pipe of its own");
    sp_location location;
    locate(parser, token, past, &location);
    sp_parser_report(parser, &location, severity, code, UINT32_MAX, message.items);
    sp_release(&message);
}

SP_PRINTF(5, 0)
static void diagnose_call(const sp_call *call, const sp_value *argument, sp_severity severity,
                          sp_code code, const char *format, va_list arguments) {
    SP_AUTOFREE char *message = sp_format_list(format, arguments);
    const uint32_t token = argument && argument->given ? argument->token : 0;
    sp_diagnose(call->parser, &call->tokens[token], false, severity, code, "%s: %s",
                call->row->keyword, message);
}

void sp_reject(const sp_call *call, const sp_value *argument, sp_code code, const char *format,
               ...) {
    if (call->parser->scope.refused) {
        *call->parser->scope.refused |= code != SP_CODE_LIMIT; // a limit only leaves out particles
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    diagnose_call(call, argument, SP_ERROR, code, format, arguments);
    va_end(arguments);
}

void sp_warn(const sp_call *call, const sp_value *argument, sp_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnose_call(call, argument, SP_WARNING, code, format, arguments);
    va_end(arguments);
}

void sp_call_location(const sp_call *call, sp_location *location) {
    locate(call->parser, call->tokens, false, location);
}

const char *sp_parser_folder(const sp_parser *parser) {
    return parser->scope.root ? parser->scope.root->folder : parser->stream->folder;
}

const char *sp_call_folder(const sp_call *call) {
    return sp_parser_folder(call->parser);
}

void sp_call_write(const sp_call *call, sp_string *out) {
    for (uint32_t i = 0; i < call->token_count; i++) {
        const sp_token *token = &call->tokens[i];
        const char *quote = token->kind == SP_TOKEN_QUOTED ? "\"" : "";
        if (i > 0 && !(token->flags & SP_TOKEN_JOINED))
            sp_string_append(out, " ");
        sp_string_append(out, quote);
        if (token->kind == SP_TOKEN_WORD && !(token->flags & SP_TOKEN_NON_ASCII))
            sp_string_append_slice(out, token->text);
        else
            sp_append_printable(out, token->text);
        sp_string_append(out, quote);
    }
    sp_string_append(out, ";");
}

sp_root_statement *sp_root_acquire(sp_parser *parser, const sp_token *token) {
    sp_root_statement *root = parser->scope.root;
    if (!root) {
        root = sp_new_zeroed(sp_root_statement, 1);
        sp_stream_locate(parser->stream, token, false, &root->location);
        root->folder = parser->stream->folder;
    }
    root->references++;
    return root;
}

void sp_root_release(sp_root_statement *root) {
    if (--root->references == 0)
        free(root);
}

bool sp_root_charge(sp_parser *parser, uint64_t *count, uint64_t more) {
    sp_root_statement *root = parser->scope.root;
    *count += more;
    if (*count > SP_MOST_STATEMENTS && !root->abandoned) {
        sp_diagnose(parser, NULL, false, SP_ERROR, SP_CODE_LIMIT,
                    "this leads past the limit of 1,000,000 statements; the rest of them "
                    "are skipped");
        root->abandoned = true;
    }
    return !root->abandoned;
}
