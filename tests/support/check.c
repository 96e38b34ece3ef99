#include "support/check.h"

#include <math.h>

void check_near(double got, double want, double within, const char *what, const char *file,
                int line) {
    if (fabs(got - want) <= within)
        return;
    print_error("%s is %.12g, not %.12g within %g\n", what, got, want, within);
    _fail(file, line);
}
