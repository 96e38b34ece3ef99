// write_random_trace SEED: prints that random trace.
#include "support/random_trace.h"

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    g_autofree char *text = random_trace(count > 1 ? (guint32)strtoul(arguments[1], NULL, 10) : 0);
    return fputs(text, stdout) == EOF;
}
