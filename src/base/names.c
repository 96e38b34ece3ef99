#include "base/names.h"

enum { LONGEST_GUESS = 48, MOST_CANDIDATES = 5000 };

typedef struct entry {
    sp_slice name; // first, so that an entry is its own key
    uint32_t number;
} entry;

struct sp_names {
    GHashTable *entries;
};

// Clearing bit 5 folds case, so one hash serves both kinds of table.
static guint hash(gconstpointer key) {
    const sp_slice *name = key;
    guint sum = 0;
    for (size_t i = 0; i < name->length; i++)
        sum = sum * 31 + ((unsigned char)name->text[i] & ~0x20U);
    return sum;
}

static gboolean equal(gconstpointer a, gconstpointer b) {
    return sp_slice_equal(*(const sp_slice *)a, *(const sp_slice *)b);
}

static gboolean equal_folded(gconstpointer a, gconstpointer b) {
    return sp_slice_equal_folded(*(const sp_slice *)a, *(const sp_slice *)b);
}

sp_names *sp_names_create(bool ignore_case) {
    sp_names *names = g_new(sp_names, 1);
    names->entries = g_hash_table_new_full(hash, ignore_case ? equal_folded : equal, g_free, NULL);
    return names;
}

void sp_names_destroy(sp_names *names) {
    g_hash_table_destroy(names->entries);
    g_free(names);
}

void sp_names_add(sp_names *names, const char *name, uint32_t number) {
    entry *added = g_new(entry, 1);
    *added = (entry){sp_slice_of(name), number};
    g_hash_table_add(names->entries, added);
}

void sp_names_remove(sp_names *names, const char *name) {
    const sp_slice key = sp_slice_of(name);
    g_hash_table_remove(names->entries, &key);
}

uint32_t sp_names_find(const sp_names *names, sp_slice name) {
    const entry *found = g_hash_table_lookup(names->entries, &name);
    return found ? found->number : SP_NOT_FOUND;
}

// Edits between two words, ignoring case. Swapping two neighbours counts as one.
static size_t edit_distance(sp_slice a, sp_slice b) {
    uint8_t edits[LONGEST_GUESS + 1][LONGEST_GUESS + 1];
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = (uint8_t)(i + j);
                continue;
            }
            const char x = sp_upper(a.text[i - 1]);
            const char y = sp_upper(b.text[j - 1]);
            int least = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
            least = MIN(least, edits[i - 1][j - 1] + (x != y));
            if (i > 1 && j > 1 && x == sp_upper(b.text[j - 2]) && y == sp_upper(a.text[i - 2]))
                least = MIN(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = (uint8_t)least;
        }
    }
    return edits[a.length][b.length];
}

void sp_guess_consider(sp_guess *guess, sp_slice candidate) {
    const size_t longer = MAX(guess->word.length, candidate.length);
    const size_t shorter = MIN(guess->word.length, candidate.length);
    const size_t allowed = (longer + 1) / 3;
    if (longer > LONGEST_GUESS || longer - shorter > allowed)
        return;
    const size_t distance = edit_distance(guess->word, candidate);
    if (distance <= allowed && (!guess->best.text || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

void sp_guess_among(sp_guess *guess, const sp_names *names) {
    GHashTableIter iterator;
    gpointer key = NULL;
    g_hash_table_iter_init(&iterator, names->entries);
    for (int i = 0; i < MOST_CANDIDATES && g_hash_table_iter_next(&iterator, &key, NULL); i++)
        sp_guess_consider(guess, *(const sp_slice *)key);
}

void sp_guess_append(const sp_guess *guess, GString *message) {
    if (guess->best.text)
        g_string_append_printf(message, "; did you mean '%.*s'?", SP_QUOTE(guess->best));
}
