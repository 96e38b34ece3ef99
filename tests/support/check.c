#include "support/check.h"

#include <glib.h>
#include <math.h>

unsigned seeds(unsigned usual) {
    const char *asked = g_getenv("SITEPLAY_SEEDS");
#ifdef SITEPLAY_SANITIZED
    usual = (usual + 5) / 6;
#endif
    return asked ? (unsigned)g_ascii_strtoull(asked, NULL, 10) : usual;
}

void check_near(double got, double want, double within, const char *what, const char *file,
                int line) {
    if (fabs(got - want) <= within)
        return;
    print_error("%s is %.12g, not %.12g within %g\n", what, got, want, within);
    _fail(file, line);
}
