#include "app/export/statements.h"

#include "assets/files.h"
#include "base/map.h"
#include "trace/stream.h"

#include <glib.h>

typedef struct text_set {
    char *key;
    bool value;
} text_set;

// Paths are kept with slashes for backslashes, and keywords in lower case.
typedef struct statement_filter {
    text_set *paths;    // the names of files that have a folder
    text_set *folders;  // every start of those that ends in a slash
    text_set *keywords; // that the trace defines
    sp_string out;
} statement_filter;

static char *with_slashes(sp_slice text) {
    return g_strdelimit(sp_format("%.*s", (int)text.length, text.text), "\\", '/');
}

static void add_path(statement_filter *filter, const char *name) {
    SP_AUTOFREE char *path = with_slashes(sp_slice_of(name));
    if (strchr(path, '/'))
        shput(filter->paths, path, true);
    for (char *slash; (slash = strrchr(path, '/')) && slash > path;) {
        slash[1] = 0;
        shput(filter->folders, path, true);
        slash[0] = 0;
    }
}

static bool starts_like_a_path(const char *text) {
    return text[0] == '/' || g_str_has_prefix(text, "~/") || g_str_has_prefix(text, "../") ||
           (g_ascii_isalpha(text[0]) && g_str_has_prefix(text + 1, ":/"));
}

static bool has_extension(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && g_ascii_isalpha(dot[1]) && !strchr(dot, ' ');
}

// A definition builds a file's name from pieces, and one that is never used names no file at all.
// Gives how many bytes at the start of a piece are a folder.
static size_t folder_in_piece(statement_filter *filter, const char *piece) {
    const char *name = sp_file_name(piece);
    if (starts_like_a_path(piece) && has_extension(name) && !memchr(piece, '$', name - piece))
        return (size_t)(name - piece);
    SP_AUTOFREE char *folder = sp_format("%s/", piece);
    for (char *slash; strchr(piece, '/') && (slash = strrchr(folder, '/')); slash[0] = 0) {
        slash[1] = 0;
        if (shget(filter->folders, folder))
            return MIN(strlen(folder), strlen(piece));
    }
    return 0;
}

static void append_quoted(sp_string *out, const char *text) {
    sp_string_append(out, "\"");
    for (; *text; text++)
        sp_string_append_format(out, "%s%c", *text == '"' ? "\\" : "", *text);
    sp_string_append(out, "\"");
}

// A bare name is several tokens if it has a colon, as in C:\site\truck.glb.
static uint32_t tokens_in_name(const sp_token *tokens, uint32_t count) {
    uint32_t length = 1;
    while (tokens->kind == SP_TOKEN_WORD && length < count &&
           tokens[length].flags & SP_TOKEN_JOINED &&
           (tokens[length].kind == SP_TOKEN_WORD || tokens[length].kind == SP_TOKEN_COLON))
        length++;
    return length;
}

// Writes the tokens without their folder, if they have one. In `p=value`, the folder follows `p=`.
static bool append_without_folder(statement_filter *filter, const sp_token *tokens, uint32_t count,
                                  bool in_pieces) {
    const sp_token *last = &tokens[count - 1];
    const sp_slice text =
        count == 1 ? tokens->text : sp_slice_between(tokens->at, last->at + last->width);
    if (!memchr(text.text, '/', text.length) && !memchr(text.text, '\\', text.length))
        return false;
    SP_AUTOFREE char *whole = with_slashes(text);
    const bool is_word = tokens->kind == SP_TOKEN_WORD;
    const char *equals = in_pieces && is_word ? strchr(whole, '=') : NULL;
    const char *path = equals ? equals + 1 : whole;
    const size_t folder = shget(filter->paths, path) ? (size_t)(sp_file_name(path) - path)
                          : in_pieces                ? folder_in_piece(filter, path)
                                                     : 0;
    if (folder == 0)
        return false;
    const char *rest = path[folder] ? path + folder : "./";
    if (is_word)
        sp_string_append_format(&filter->out, "%.*s%s", (int)(path - whole), whole, rest);
    else
        append_quoted(&filter->out, rest);
    return true;
}

// A vector's token takes in the comments between its numbers.
static void append_vector(sp_string *out, sp_slice text) {
    const char *end = sp_slice_end(text);
    for (const char *at = text.text; at < end;) {
        const bool may_be_blank = at > text.text && (*at != '/' || strchr("([, \t\r\n", at[-1]));
        const char *next = may_be_blank ? sp_skip_blank(at, end) : at;
        sp_string_append_slice(out, next > at ? sp_slice_of(" ") : (sp_slice){at, 1});
        at = MAX(next, at + 1);
    }
}

static void append_as_written(sp_string *out, const sp_token *tokens, uint32_t count) {
    const sp_token *last = &tokens[count - 1];
    const sp_slice text = sp_slice_between(tokens->at, last->at + last->width);
    if (tokens->kind == SP_TOKEN_VECTOR)
        append_vector(out, text);
    else if (tokens->kind == SP_TOKEN_UNCLOSED)
        sp_string_append(out, "\"\n");
    else
        sp_string_append_slice(out, text);
}

static char *keyword_of(const sp_token *token) {
    return g_ascii_strdown(token->text.text, (gssize)token->text.length);
}

static bool has_definition(statement_filter *filter, const sp_tokens *tokens) {
    sp_each(token, tokens) {
        SP_AUTOFREE char *keyword = token->kind == SP_TOKEN_WORD ? keyword_of(token) : NULL;
        if (keyword && shget(filter->keywords, keyword))
            return true;
    }
    return false;
}

static void append_statement(statement_filter *filter, const sp_tokens *tokens) {
    if (sp_slice_is(tokens->items[0].text, "INCLUDE") && !has_definition(filter, tokens))
        return;
    if (tokens->count > 1 && sp_slice_is(tokens->items[0].text, "DEFINE")) {
        SP_AUTOFREE char *keyword = keyword_of(&tokens->items[1]);
        shput(filter->keywords, keyword, true);
    }
    const bool in_pieces = shlen(filter->keywords) > 0 && has_definition(filter, tokens);
    for (uint32_t i = 0, count = 0; i < tokens->count; i += count) {
        const sp_token *token = &tokens->items[i];
        count = tokens_in_name(token, tokens->count - i);
        if (i > 0 && !(token->flags & SP_TOKEN_JOINED))
            sp_string_append(&filter->out, token->flags & SP_TOKEN_STARTS_LINE ? "\n" : " ");
        if (token->kind > SP_TOKEN_QUOTED ||
            !append_without_folder(filter, token, count, in_pieces))
            append_as_written(&filter->out, token, count);
    }
    sp_string_append(&filter->out, ";\n");
}

// The echo has only well-formed statements, so each quote in it is closed.
static bool is_closed(SP_UNUSED sp_parser *parser, SP_UNUSED const sp_ambiguous_quote *quote) {
    return true;
}

sp_string sp_bare_statements(sp_slice echo, char *const *files) {
    statement_filter filter = {0};
    sh_new_strdup(filter.paths);
    sh_new_strdup(filter.folders);
    sh_new_strdup(filter.keywords);
    for (; *files; files++)
        add_path(&filter, *files);
    sp_stream stream;
    sp_stream_open(&stream, "", "", is_closed, NULL);
    sp_stream_add(&stream, echo);
    sp_stream_end(&stream);
    while (sp_stream_next(&stream) == SP_READ_STATEMENT)
        append_statement(&filter, &stream.tokens);
    sp_stream_close(&stream);
    shfree(filter.paths);
    shfree(filter.folders);
    shfree(filter.keywords);
    return filter.out;
}
