#include "app/options.h"

int main(void) {
    g_printerr("siteplay: name a command\n");
    return SP_EXIT_WRONG_CALL;
}
