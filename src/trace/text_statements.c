// The statements about text itself.
#include "base/os/paths.h"
#include "trace/definition.h"
#include "trace/match.h"
#include "trace/number.h"
#include "trace/types.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>

enum { READ_SIZE = 1 << 16, MOST_FILES = 100000 };

// A file being included. Its folder decides what the file's own INCLUDEs name.
typedef struct sp_include {
    sp_file_facts file, folder;
    int depth;
    const struct sp_include *outer;
} sp_include;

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
    sp_parser_end(call->parser);
}

static const char *intern(sp_parser *parser, const char *path) {
    return sp_names_intern(parser->file_names, &parser->strings, sp_slice_of(path));
}

// Returns 0, or the errno that stopped the reading.
static int read_file(sp_parser *parser, const char *path, const char *folder) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return errno;
    parser->echo_lacks_file |= parser->scope.root != NULL;
    sp_stream stream;
    sp_stream_open(&stream, intern(parser, path), intern(parser, folder), sp_quote_fits, parser);
    sp_stream *outer = parser->stream;
    parser->stream = &stream;
    SP_AUTOFREE char *bytes = sp_new(char, READ_SIZE);
    size_t length = 0;
    while (!parser->stopped && !stream.compression &&
           (length = fread(bytes, 1, READ_SIZE, file)) > 0) {
        sp_stream_add(&stream, (sp_slice){bytes, length});
        sp_parser_drain(parser);
    }
    const int fault = ferror(file) ? errno : 0;
    sp_stream_end(&stream);
    sp_parser_drain(parser);
    parser->stream = outer;
    sp_stream_close(&stream);
    (void)fclose(file);
    return fault;
}

static const char *refusal(const sp_parser *parser, const sp_include *next) {
    for (const sp_include *open = next->outer; open; open = open->outer)
        if (sp_is_same_file(open->file, next->file) && open->folder.inode == next->folder.inode)
            return "includes itself, and would pass the limit of 32 levels";
    if (next->depth >= SP_DEEPEST_NESTING)
        return "is past the limit of 32 levels of INCLUDE";
    if (parser->files_included >= MOST_FILES)
        return "is past the limit of 100,000 files from one INCLUDE";
    return NULL;
}

static char *resolve_path(const char *folder, sp_slice name) {
    if (!*folder || strcmp(folder, ".") == 0 || (name.length > 0 && name.text[0] == '/'))
        return sp_format("%.*s", (int)name.length, name.text);
    const bool needs_slash = name.length > 0 && folder[strlen(folder) - 1] != '/';
    return sp_format("%s%s%.*s", folder, needs_slash ? "/" : "", (int)name.length, name.text);
}

// Returns whether the whole file was read.
static bool try_to_include(sp_call *call) {
    sp_parser *parser = call->parser;
    const sp_value *name = &call->args[0];
    if (parser->setup.confined) {
        sp_reject(call, name, SP_CODE_BAD_FILE, "a trace from the network may not include files");
        return false;
    }
    SP_AUTOFREE char *path = resolve_path(sp_call_folder(call), name->text);
    SP_AUTOFREE char *copy = sp_copy_text(path);
    const char *folder = dirname(copy);
    const sp_include *outer = parser->include;
    const sp_include next = {sp_file_describe(path), sp_file_describe(folder),
                             outer ? outer->depth + 1 : 0, outer};
    parser->files_included = outer ? parser->files_included + 1 : 0;
    const char *refused = refusal(parser, &next);
    if (refused) {
        sp_reject(call, name, SP_CODE_LIMIT, "'%s' %s", path, refused);
        return false;
    }
    if (next.file.inode && !next.file.is_regular) {
        sp_reject(call, name, SP_CODE_BAD_FILE, "'%s' is not a plain file", path);
        return false;
    }
    parser->include = &next;
    const int fault = read_file(parser, path, folder);
    parser->include = outer;
    if (fault)
        sp_reject(call, name, SP_CODE_BAD_FILE, "cannot read '%s': %s", path, strerror(fault));
    return fault == 0;
}

// A failed INCLUDE is echoed as written, so that the echo's reader gets the error too.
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
    {"INCLUDE", include, SP_NEUTRAL | SP_NO_DEFER | SP_NOT_ECHOED,
     "Reads another file, relative to this one.", {SP_VALUE("file", sp_file)}},
    {"DEFINE", sp_define, SP_NEUTRAL | SP_NO_DEFER,
     "Makes a new statement. In its body, $p is an argument and ${...} is arithmetic.",
     {SP_VALUE("KEYWORD", sp_name), SP_VALUE("p q=default ... { statements }", sp_definition_rest)}},
    {"LOADADDON", ignore, SP_NEUTRAL, "Accepted and ignored: every add-on is built in.",
     {SP_VALUE("name", sp_file)}},
    {"END", end, SP_NO_DEFER, "Ends the trace. Optional.", {{0}}},
};
// clang-format on

const sp_statement_group sp_text_statements = SP_GROUP("Text", rows);
