#include "base/embedded.h"

#include <string.h>

const sp_embedded *sp_embedded_find(const sp_embedded *files, const char *name) {
    for (; files->name; files++)
        if (strcmp(files->name, name) == 0)
            return files;
    return NULL;
}
