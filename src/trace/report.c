// Turns a complaint and its place into a diagnostic.
#include "trace/parser_state.h"

#include <glib.h>

// After this many errors, nobody is reading the suggestions.
enum { MOST_GUESSES = 1000 };

// Appends text that is safe on a terminal, and returns how many cells it takes there.
static int append_printable(sp_string *out, sp_slice text) {
    int cells = 0;
    for (const char *at = text.text; at < sp_slice_end(text);) {
        gunichar c = g_utf8_get_char_validated(at, sp_slice_end(text) - at);
        const bool valid = g_unichar_validate(c) && *at;
        at = valid ? g_utf8_next_char(at) : at + 1;
        if (c == 0xFEFF)
            continue;
        if (valid && g_unichar_isspace(c))
            c = ' ';
        else if (!valid || g_unichar_iscntrl(c))
            c = 0xFFFD;
        char bytes[6];
        sp_string_append_slice(out, (sp_slice){bytes, (size_t)g_unichar_to_utf8(c, bytes)});
        cells += g_unichar_iswide(c) ? 2 : !g_unichar_iszerowidth(c);
    }
    return cells;
}

void sp_parser_report(sp_parser *parser, const sp_place *place, sp_severity severity, sp_code code,
                      uint32_t object, const char *message) {
    parser->errors += severity == SP_ERROR;
    parser->workspace.guessing = parser->errors < MOST_GUESSES;
    sp_string printable = {0};
    sp_string excerpt = {0};
    append_printable(&printable, sp_slice_of(message));
    const int caret = append_printable(&excerpt, (sp_slice){place->excerpt, place->caret});
    append_printable(
        &excerpt, sp_slice_between(place->excerpt + place->caret, place->excerpt + place->length));
    sp_diagnostic diagnostic = {.severity = severity,
                                .code = code,
                                .file = place->file,
                                .line = place->line,
                                .column = place->column,
                                .message = sp_string_text(&printable),
                                .excerpt = sp_string_text(&excerpt),
                                .caret = caret,
                                .object = object};
    parser->setup.report(parser->setup.context, &diagnostic);
    sp_release(&printable);
    sp_release(&excerpt);
}

static void find_place(sp_parser *parser, const sp_token *token, bool past, sp_place *place) {
    if (parser->scope.use)
        *place = parser->scope.use->place;
    else
        sp_stream_place(parser->stream, token, past, place);
}

void sp_parser_complain(sp_parser *parser, const sp_token *token, bool past, sp_severity severity,
                        sp_code code, const char *format, ...) {
    const bool repeated = sp_rerun_explains(&parser->rerun, code);
    if (repeated && parser->rerun.clashed)
        return;
    parser->rerun.clashed |= repeated;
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
    sp_place place;
    find_place(parser, token, past, &place);
    sp_parser_report(parser, &place, severity, code, UINT32_MAX, message.items);
    sp_release(&message);
}

SP_PRINTF(5, 0)
static void complain_of_call(const sp_call *call, const sp_value *argument, sp_severity severity,
                             sp_code code, const char *format, va_list arguments) {
    char *message = sp_format_list(format, arguments);
    const uint32_t token = argument && argument->given ? argument->token : 0;
    sp_parser_complain(call->parser, &call->tokens[token], false, severity, code, "%s: %s",
                       call->row->keyword, message);
    free(message);
}

void sp_reject(const sp_call *call, const sp_value *argument, sp_code code, const char *format,
               ...) {
    va_list arguments;
    va_start(arguments, format);
    complain_of_call(call, argument, SP_ERROR, code, format, arguments);
    va_end(arguments);
}

void sp_warn(const sp_call *call, const sp_value *argument, sp_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain_of_call(call, argument, SP_WARNING, code, format, arguments);
    va_end(arguments);
}

void sp_call_place(const sp_call *call, sp_place *place) {
    find_place(call->parser, call->tokens, false, place);
}

const char *sp_parser_folder(const sp_parser *parser) {
    return parser->scope.use ? parser->scope.use->folder : parser->stream->folder;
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
        if (token->kind == SP_TOKEN_WORD && !(token->flags & SP_TOKEN_FOREIGN))
            sp_string_append_slice(out, token->text);
        else
            append_printable(out, token->text);
        sp_string_append(out, quote);
    }
    sp_string_append(out, ";");
}
