#include "base/names.h"

enum { LONGEST_SUGGESTION = 48, MOST_SLOTS_TO_SEARCH = 1 << 15 };

typedef struct name_slot {
    const char *name; // NULL in an empty slot
    uint32_t length, number;
    uint64_t key;
} name_slot;

// Open addressing, at most a quarter full. A statement looks up three names, and with a general
// hash table's callbacks the look-ups took a sixth of the time to load a trace.
struct sp_names {
    name_slot *slots;
    size_t mask, count;
    bool ignore_case;
};

static inline uint64_t load(const char *bytes, size_t count) {
    uint64_t word = 0;
    memcpy(&word, bytes, count);
    return word;
}

// Eight bytes at once: clears bit 5 of each byte from 'a' to 'z'.
static inline uint64_t upper(uint64_t word) {
    const uint64_t each = 0x0101010101010101U;
    const uint64_t low = word & 0x7F * each;
    const uint64_t small = (low + (0x80 - 'a') * each) & ~(low + (0x7F - 'z') * each) & ~word;
    return word ^ (small & 0x80 * each) >> 2;
}

// With its length, a name of up to 8 bytes is its own key, so one comparison is enough.
static inline uint64_t key_of(const sp_names *names, sp_slice name) {
    const char *at = name.text;
    const char *end = sp_slice_end(name);
    uint64_t key = 0;
    for (; end - at > 8; at += 8)
        key = (key ^ (names->ignore_case ? upper(load(at, 8)) : load(at, 8))) * 0x9E3779B97F4A7C15U;
    uint64_t last = 0;
    if (end - at >= 4)
        last = load(at, 4) | load(end - 4, 4) << 32;
    else if (end > at)
        last = load(at, 1) | load(at + (end - at) / 2, 1) << 8 | load(end - 1, 1) << 16;
    return key ^ (names->ignore_case ? upper(last) : last);
}

static size_t first_slot(const sp_names *names, uint64_t key) {
    return ((key ^ key >> 29) * 0xBF58476D1CE4E5B9U >> 32) & names->mask;
}

static inline bool holds(const sp_names *names, const name_slot *slot, sp_slice name,
                         uint64_t key) {
    if (slot->key != key || slot->length != name.length)
        return false;
    const sp_slice held = {slot->name, slot->length};
    return name.length <= sizeof key ||
           (names->ignore_case ? sp_slice_equal_folded(held, name) : sp_slice_equal(held, name));
}

// The slot that has the name, or the empty slot where the name would go.
static inline name_slot *slot_for(const sp_names *names, sp_slice name, uint64_t key) {
    size_t at = first_slot(names, key);
    while (names->slots[at].name && !holds(names, &names->slots[at], name, key))
        at = (at + 1) & names->mask;
    return &names->slots[at];
}

static void put(sp_names *names, name_slot added) {
    *slot_for(names, (sp_slice){added.name, added.length}, added.key) = added;
}

static void resize(sp_names *names, size_t size) {
    name_slot *old = names->slots;
    const size_t old_size = old ? names->mask + 1 : 0;
    names->slots = sp_new_zeroed(name_slot, size);
    names->mask = size - 1;
    for (size_t i = 0; i < old_size; i++)
        if (old[i].name)
            put(names, old[i]);
    free(old);
}

sp_names *sp_names_create(bool ignore_case) {
    sp_names *names = sp_new_zeroed(sp_names, 1);
    names->ignore_case = ignore_case;
    resize(names, 16);
    return names;
}

void sp_names_destroy(sp_names *names) {
    free(names->slots);
    free(names);
}

void sp_names_add(sp_names *names, const char *name, uint32_t number) {
    if (++names->count > names->mask / 4)
        resize(names, 2 * (names->mask + 1));
    const sp_slice text = sp_slice_of(name);
    put(names, (name_slot){name, (uint32_t)text.length, number, key_of(names, text)});
}

// The entries that follow are inserted again, as their probes may have passed the emptied slot.
void sp_names_remove(sp_names *names, const char *name) {
    name_slot *slot = slot_for(names, sp_slice_of(name), key_of(names, sp_slice_of(name)));
    names->count -= slot->name != NULL;
    slot->name = NULL;
    for (size_t at = (size_t)(slot - names->slots);
         names->slots[at = (at + 1) & names->mask].name;) {
        const name_slot moved = names->slots[at];
        names->slots[at].name = NULL;
        put(names, moved);
    }
}

uint32_t sp_names_find(const sp_names *names, sp_slice name) {
    const name_slot *slot = slot_for(names, name, key_of(names, name));
    return slot->name ? slot->number : SP_NOT_FOUND;
}

const char *sp_names_intern(sp_names *names, sp_arena *arena, sp_slice text) {
    text.length = text.length > 0 ? strnlen(text.text, text.length) : 0;
    const char *name = slot_for(names, text, key_of(names, text))->name;
    if (!name) {
        name = sp_arena_copy_text(arena, text);
        sp_names_add(names, name, 0);
    }
    return name;
}

// Edits between two words, ignoring case. Swapping two neighbours counts as one edit.
static size_t edit_distance(sp_slice a, sp_slice b) {
    uint8_t edits[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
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

void sp_suggestion_consider(sp_suggestion *suggestion, sp_slice candidate) {
    const size_t longer = MAX(suggestion->word.length, candidate.length);
    const size_t shorter = MIN(suggestion->word.length, candidate.length);
    const size_t allowed = (longer + 1) / 3;
    if (longer > LONGEST_SUGGESTION || longer - shorter > allowed)
        return;
    const size_t distance = edit_distance(suggestion->word, candidate);
    if (distance <= allowed && (!suggestion->best.text || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

void sp_suggestion_search(sp_suggestion *suggestion, const sp_names *names) {
    for (size_t i = 0; i <= MIN(names->mask, MOST_SLOTS_TO_SEARCH); i++)
        if (names->slots[i].name)
            sp_suggestion_consider(suggestion,
                                   (sp_slice){names->slots[i].name, names->slots[i].length});
}

void sp_suggestion_append(const sp_suggestion *suggestion, sp_string *message) {
    if (suggestion->best.text)
        sp_string_append_format(message, "; did you mean '%.*s'?", SP_QUOTE(suggestion->best));
}
