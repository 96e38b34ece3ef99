// Writes the fuzzers' first inputs into text/ and protocol/, in the current folder.
#include "app/network/protocol.h"
#include "support/random_trace.h"

enum { TRACES = 40 };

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
        {SP_MESSAGE_RESUME, .trace = 1},
        {SP_MESSAGE_PING, .asked = 1},
        {SP_MESSAGE_PONG, .asked = 1, .answered = 2},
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

int main(void) {
    for (guint seed = 0; seed < TRACES; seed++) {
        g_autofree char *text = random_trace(seed);
        save("text", seed, text, -1);
    }
    save_conversation();
    return 0;
}
