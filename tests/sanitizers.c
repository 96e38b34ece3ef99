// Linked into each program of a sanitized build.
#include <dlfcn.h>

// Once Mesa's driver is unloaded, what its globals held looks leaked, so keep it loaded.
int dlclose(void *handle) {
    (void)handle;
    return 0;
}
