// Any text gives printable diagnostics, and frames that are the same whether it is read whole and
// played, or read in pieces and played backward. It reads no files.
#include "fuzz.h"
#include "siteplay/siteplay.h"

#include <glib.h>
#include <string.h>

static const double visits[] = {0, 0.26, 1.5}; // seconds from the start
enum { VISITS = G_N_ELEMENTS(visits), MOST_PARTICLES = 20000 };

static void hear(const sp_diagnostic *said, void *log) {
    g_assert(g_utf8_validate(said->message, -1, NULL) && g_utf8_validate(said->excerpt, -1, NULL));
    g_assert(said->line > 0 && said->column > 0);
    g_string_append_printf(log, "%d:%d %s\n", (int)said->line, (int)said->column, said->message);
}

static sp_trace *read_in_pieces(const char *text, size_t length, size_t piece, GString *log) {
    sp_trace *trace = sp_trace_create(&(sp_trace_options){.max_particles = MOST_PARTICLES,
                                                          .check_motion = true,
                                                          .keep_source = true,
                                                          .confined = true,
                                                          .on_diagnostic = hear,
                                                          .context = log});
    for (size_t at = 0; at < length; at += piece)
        sp_trace_feed(trace, text + at, MIN(piece, length - at));
    sp_trace_finish(trace);
    return trace;
}

static GString *play(const char *text, size_t length, size_t piece, bool backward) {
    GString *log = g_string_new(NULL);
    sp_trace *trace = read_in_pieces(text, length, piece, log);
    sp_player *player = sp_player_create(trace, &(sp_player_options){.threads = 1});
    const double start = sp_trace_progress(trace).start;
    uint64_t hashes[VISITS] = {0};
    // Frames cost far more than reading, so only one text in eight has any but its first.
    for (int i = 0; i < VISITS; i++) {
        const int visit = backward ? VISITS - 1 - i : i;
        if (visit == 0 || length % 8 == 0)
            hashes[visit] = sp_frame_hash(sp_player_frame(player, start + visits[visit],
                                                          SP_WITH_INSTANCES | SP_WITH_PARTICLES));
    }
    sp_player_destroy(player);
    sp_trace_destroy(trace);
    return g_string_append_len(log, (const char *)hashes, sizeof hashes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GString) whole = play((const char *)data, size, size, false);
    g_autoptr(GString) cut = play((const char *)data, size, 1 + size / 16, true);
    g_assert(g_string_equal(whole, cut));
    return 0;
}

static bool is_in_number(char c) {
    return g_ascii_isdigit(c) || c == '.' || c == 'e';
}

static void change_number(GString *text, GRand *dice) {
    static const char *const numbers[] = {"0",     "0",    "1",    "0.26", "1e-300", "1e-30",
                                          "1e-12", "1e-5", "0.01", "300",  "1e6",    "1e12"};
    size_t start = (size_t)g_rand_int_range(dice, 1, (gint32)text->len);
    while (start < text->len &&
           !(g_ascii_isdigit(text->str[start]) && strchr(" (,-", text->str[start - 1])))
        start++;
    size_t end = start;
    while (is_in_number(text->str[end]))
        end++;
    g_string_erase(text, (gssize)start, (gssize)(end - start));
    g_string_insert(text, (gssize)start, numbers[g_rand_int_range(dice, 0, G_N_ELEMENTS(numbers))]);
}

// Most changes of bytes only spoil a statement, so half of the changes keep it whole.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    if (size < 2 || g_rand_boolean(dice))
        return LLVMFuzzerMutate(data, size, capacity);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    for (int left = g_rand_int_range(dice, 1, 6); left > 0 && text->len > 1; left--)
        change_number(text, dice);
    memcpy(data, text->str, MIN(text->len, capacity));
    return MIN(text->len, capacity);
}
