// The fewest digits that read back as the same number, which C's printf cannot give.
#pragma once

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

// Each function returns the end of its text. `plain` is for no exponent, however many zeros that
// takes.
char *sp_shortest_double(char *out, char *limit, double value, bool plain);
char *sp_shortest_float(char *out, char *limit, float value);

G_END_DECLS
