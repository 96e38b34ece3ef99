// Writes the fuzzers' first inputs into text/ and protocol/, in the current folder.
#include "app/network/protocol.h"
#include "support/random_trace.h"

#include <glib.h>

enum { TRACES = 12, BLOCKS_APART = 4 };

static void save(const char *folder, guint number, const char *bytes, gssize length) {
    g_autofree char *path = g_strdup_printf("%s/%u", folder, number);
    g_autoptr(GError) error = NULL;
    g_mkdir_with_parents(folder, 0777);
    if (!g_file_set_contents_full(path, bytes, length, G_FILE_SET_CONTENTS_NONE, 0666, &error))
        g_error("%s", error->message);
}

static void save_conversation(void) {
    const sp_playhead playhead = {.transport = {.time = 9, .speed = 2, .playing = true},
                                  .edge_speed = 1};
    const sp_message messages[] = {
        {SP_MESSAGE_HELLO, .version = SP_PROTOCOL_VERSION},
        {SP_MESSAGE_KEY, .text = sp_slice_of("0123456789abcdef")},
        {.kind = SP_MESSAGE_DENIAL},
        {SP_MESSAGE_RESUME, .trace = 1},
        {SP_MESSAGE_PING, .ping_time = 1},
        {SP_MESSAGE_PONG, .ping_time = 1, .pong_time = 2},
        {SP_MESSAGE_TRACE, .trace = 1, .text = sp_slice_of("a.vtf")},
        {SP_MESSAGE_TEXT, .text = sp_slice_of("TIME 1;")},
        {SP_MESSAGE_PLAYHEAD, .playhead = playhead},
        {SP_MESSAGE_END, .offset = 7},
    };
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(messages); i++)
        sp_message_encode(messages[i], bytes);
    save("protocol", 0, bytes->str, (gssize)bytes->len);
}

static void add_words(GHashTable *words, const char *text) {
    g_auto(GStrv) found = g_strsplit_set(text, " :;\n", -1);
    for (char **word = found; *word; word++)
        g_hash_table_add(words, g_strdup(*word));
}

// A whole random trace takes too long to run. This puts before a few of its lines only those
// statements of its preamble that are about what they name.
static char *with_what_it_needs(const char *preamble, const char *lines) {
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    // A DEFINE is a line to itself.
    g_auto(GStrv) statements =
        g_regex_split_simple("\\n|(?<=;) (?!.*}$)", preamble, G_REGEX_MULTILINE, 0);
    GString *text = g_string_new(lines);
    add_words(named, lines);
    for (guint i = g_strv_length(statements); i-- > 0;) {
        g_auto(GStrv) words = g_strsplit_set(statements[i], " ;", 3);
        if (g_strv_length(words) == 3 && g_hash_table_contains(named, words[1])) {
            add_words(named, words[2]);
            g_string_prepend(g_string_prepend_c(text, '\n'), statements[i]);
        }
    }
    if (!g_regex_match_simple(":bed|TIP|DIG", text->str, 0, 0))
        g_string_replace(text, "dump-truck", "box", 0); // which loads far sooner
    return g_string_free(text, FALSE);
}

static void save_excerpts(guint32 seed, guint *number) {
    g_autofree char *trace = random_trace(seed);
    g_auto(GStrv) blocks = g_regex_split_simple("\\bTIME [0-9.]+;", trace, 0, 0);
    const guint count = g_strv_length(blocks);
    for (guint i = 1; i + 1 < count; i += BLOCKS_APART) {
        g_autofree char *lines =
            g_strconcat("TIME 0;", blocks[i], "TIME 0.2;", blocks[i + 1], NULL);
        g_autofree char *text = with_what_it_needs(blocks[0], lines);
        save("text", (*number)++, text, -1);
    }
}

int main(void) {
    guint number = 0;
    for (guint32 seed = 0; seed < TRACES; seed++)
        save_excerpts(seed, &number);
    save_conversation();
    return 0;
}
