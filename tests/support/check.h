// cmocka, with the headers that it needs first, and comparisons of doubles.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near(got, want, within) check_near((got), (want), (within), #got, __FILE__, __LINE__)

// `got` is an array of three.
#define assert_near3(got, x, y, z, within)                                                         \
    (assert_near((got)[0], x, within), assert_near((got)[1], y, within),                           \
     assert_near((got)[2], z, within))

// How many seeds a property test tries: `usual`, or a sixth of that under a sanitizer, unless
// SITEPLAY_SEEDS asks for a longer search.
unsigned seeds(unsigned usual);

void check_near(double got, double want, double within, const char *what, const char *file,
                int line);
