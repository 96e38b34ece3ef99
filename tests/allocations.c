// A steady frame allocates nothing. Counts the calls of the allocator by the engine, the renderer
// and the interface, while demos play on to times that they have not shown yet. The steady frame is
// the median one, as some frames save a checkpoint or make a cache grow.
#include "support/viewing.h"

#include "base/spare.h"

#include <stdio.h>

enum { WARM_UP = 6, COUNTED = 15 };

static atomic_uint calls;

// NOLINTBEGIN(*-reserved-identifier,cert-dcl*,bugprone-macro-parentheses): the linker's names
#define COUNT(type, name, parameters, arguments)                                                   \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        calls++;                                                                                   \
        return __real_##name arguments;                                                            \
    }

COUNT(void *, malloc, (size_t size), (size))
COUNT(void *, calloc, (size_t count, size_t size), (count, size))
COUNT(void *, realloc, (void *old, size_t size), (old, size))
COUNT(int, posix_memalign, (void **made, size_t alignment, size_t size), (made, alignment, size))
COUNT(char *, strdup, (const char *text), (text))
// NOLINTEND(*-reserved-identifier,cert-dcl*,bugprone-macro-parentheses)

static int compare_counts(const void *one, const void *other) {
    const unsigned a = *(const unsigned *)one;
    const unsigned b = *(const unsigned *)other;
    return (a > b) - (a < b);
}

static unsigned steady_calls(const char *demo, double from) {
    SP_AUTOFREE char *path = sp_format("traces/%s.vtf", demo);
    calls = 0;
    viewing view = viewing_open(path, (sp_size){640, 400}, SP_QUALITY_MEDIUM);
    assert_true(calls > 0);
    const double start = sp_trace_progress(view.run->trace).start + from;
    unsigned counts[WARM_UP + COUNTED];
    for (int frame = 0; frame < WARM_UP + COUNTED; frame++) {
        view.viewer->pacer = sp_pacer_create(true); // so that the machine's speed does not count
        view.viewer->pacer.level = 3;
        calls = 0;
        viewing_build(&view, start + frame / 60.0);
        viewing_draw_scene(&view);
        viewing_draw_interface(&view);
        counts[frame] = calls;
    }
    viewing_close(&view);
    unsigned *counted = counts + WARM_UP;
    sp_sort(counted, COUNTED, sizeof *counts, compare_counts);
    printf("%s: %u in a steady frame, and at most %u\n", demo, counted[COUNTED / 2],
           counted[COUNTED - 1]);
    return counted[COUNTED / 2];
}

TEST(a_steady_frame_allocates_nothing) {
    unsigned total = steady_calls("working-day", 9000);
    total += steady_calls("water-truck", 10);
    total += steady_calls("demolition", 12);
    total += steady_calls("dewatering", 30);
    total += steady_calls("stockpile", 20);
    total += steady_calls("road-cut", 600);
    assert_int_equal(total, 0);
}

TEST(sorting_keeps_equal_items_in_order) {
    unsigned pairs[100][2];
    for (unsigned count = 0; count <= SP_COUNT_OF(pairs); count++) {
        for (unsigned i = 0; i < count; i++)
            memcpy(pairs[i], (unsigned[]){i * 37 % 11, i}, sizeof pairs[i]);
        sp_sort(pairs, count, sizeof *pairs, compare_counts);
        for (unsigned i = 1; i < count; i++)
            assert_true(pairs[i - 1][0] * 100 + pairs[i - 1][1] < pairs[i][0] * 100 + pairs[i][1]);
    }
}

TEST(a_rewound_arena_has_room_for_as_much_again) {
    static const char bytes[40000];
    sp_arena arena = {0};
    for (int round = 0; round < 3; round++) {
        calls = 0;
        for (int i = 0; i < 10; i++)
            sp_arena_copy(&arena, bytes, sizeof bytes);
        assert_int_equal(calls > 0, round == 0);
        sp_arena_rewind(&arena);
    }
    sp_arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(sorting_keeps_equal_items_in_order),
        cmocka_unit_test(a_rewound_arena_has_room_for_as_much_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
