// The statements about text itself.
#include "trace/definition.h"
#include "trace/doubt.h"
#include "trace/number.h"
#include "trace/types.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>

enum { READ_SIZE = 1 << 16, MOST_FILES = 100000 };

static void set_time_unit(sp_call *call) {
    const sp_token *unit = &call->tokens[call->args[1].token];
    call->parser->workspace.units.time = sp_time_unit(unit->text);
}

static void set_length_unit(sp_call *call) {
    call->parser->workspace.units.length = call->args[1].word == 0 ? 1 : SP_FOOT;
}

static void set_up_axis(sp_call *call) {
    call->parser->workspace.units.z_up = call->args[0].word == 1;
}

static void ignore(sp_call *call) {
    (void)call;
}

static void end(sp_call *call) {
    call->parser->ended = true;
}

// Returns 0, or the errno that stopped it.
static int read_stream(sp_parser *parser, FILE *file) {
    char *bytes = g_malloc(READ_SIZE);
    size_t length = 0;
    while (!parser->deaf && !parser->stream->compression &&
           (length = fread(bytes, 1, READ_SIZE, file)) > 0) {
        sp_stream_add(parser->stream, (sp_slice){bytes, length});
        sp_parser_drain(parser);
    }
    const int fault = ferror(file) ? errno : 0;
    free(bytes);
    sp_stream_end(parser->stream);
    sp_parser_drain(parser);
    return fault;
}

static int read_file(sp_parser *parser, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return errno;
    parser->echo_lacks_file |= parser->scope.use != NULL;
    char *folder = g_path_get_dirname(path);
    sp_stream stream;
    sp_stream_open(&stream,
                   sp_names_intern(parser->file_names, &parser->strings, sp_slice_of(path)),
                   sp_names_intern(parser->file_names, &parser->strings, sp_slice_of(folder)),
                   sp_quote_fits, parser);
    free(folder);
    sp_stream *outer = parser->stream;
    parser->stream = &stream;
    const int fault = read_stream(parser, file);
    parser->stream = outer;
    sp_stream_close(&stream);
    (void)fclose(file);
    return fault;
}

static const char *refusal(const sp_parser *parser, const char *whole_path) {
    sp_each(open, &parser->reading) {
        if (strcmp(*open, whole_path) == 0)
            return "includes itself, and would pass the limit of 32 levels";
    }
    if (parser->reading.count >= SP_DEEPEST_NESTING)
        return "is past the limit of 32 levels of INCLUDE";
    if (parser->files_included >= MOST_FILES)
        return "is past the limit of 100,000 files from one INCLUDE";
    return NULL;
}

static char *path_beside(const char *folder, sp_slice name) {
    char *text = g_strndup(name.text, name.length);
    if (g_path_is_absolute(text) || strcmp(folder, ".") == 0)
        return text;
    char *path = g_build_filename(folder, text, NULL);
    free(text);
    return path;
}

// Says whether the whole file was read.
static bool try_to_include(sp_call *call) {
    sp_parser *parser = call->parser;
    if (parser->setup.confined) {
        sp_reject(call, &call->args[0], SP_CODE_BAD_FILE,
                  "a trace from the network may not include files");
        return false;
    }
    char *path = path_beside(sp_call_folder(call), call->args[0].text);
    char *whole_path = g_canonicalize_filename(path, NULL);
    parser->files_included = parser->reading.count > 0 ? parser->files_included + 1 : 0;
    const char *refused = refusal(parser, whole_path);
    bool whole = false;
    if (refused) {
        sp_reject(call, &call->args[0], SP_CODE_LIMIT, "'%s' %s", path, refused);
    } else if (g_file_test(path, G_FILE_TEST_EXISTS) &&
               !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        sp_reject(call, &call->args[0], SP_CODE_BAD_FILE, "'%s' is not a plain file", path);
    } else {
        *sp_push(&parser->reading) = whole_path;
        const int fault = read_file(parser, path);
        parser->reading.count--;
        whole = fault == 0;
        if (fault)
            sp_reject(call, &call->args[0], SP_CODE_BAD_FILE, "cannot read '%s': %s", path,
                      g_strerror(fault));
    }
    free(whole_path);
    free(path);
    return whole;
}

// One that fails is echoed as it stands, so that it is an error to the echo's reader too.
static void include(sp_call *call) {
    if (!try_to_include(call))
        sp_parser_echo(call->parser, call->tokens, call->token_count);
}

// clang-format off
static const sp_statement rows[] = {
    {"UNITS", set_time_unit, SP_HEADER, "The unit of bare times and durations. Default s.",
     {SP_WORD("TIME"), SP_WORD("s|min|h|d")}},
    {"UNITS", set_length_unit, SP_HEADER,
     "The unit of every length, position, speed and volume. Default m. Other defaults keep their real size.",
     {SP_WORD("LENGTH"), SP_WORD("m|ft")}},
    {"UP", set_up_axis, SP_HEADER,
     "With Z, vectors are (east, north, up), or (forward, left, up) in an object's frame. Default Y.",
     {SP_WORD("Y|Z")}},
    {"INCLUDE", include, SP_NEUTRAL | SP_NOT_LATER | SP_NOT_ECHOED,
     "Reads another file, relative to this one.", {SP_VALUE("file", sp_file)}},
    {"DEFINE", sp_define, SP_NEUTRAL | SP_NOT_LATER,
     "Makes a new statement. In its body, $p is an argument and ${...} is arithmetic.",
     {SP_VALUE("KEYWORD", sp_name), SP_VALUE("p q=default ... { statements }", sp_definition_rest)}},
    {"LOADADDON", ignore, SP_NEUTRAL, "Accepted and ignored: every add-on is built in.",
     {SP_VALUE("name", sp_file)}},
    {"END", end, SP_NOT_LATER, "Ends the trace. Optional.", {{0}}},
};
// clang-format on

const sp_statement_group sp_text_statements = SP_GROUP("Text", rows);
