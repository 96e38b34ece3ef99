// One reading of a model file: where the files that it refers to are found, and what went wrong.
#pragma once

#include "assets/album.h"
#include "assets/fence.h"

#include <glib.h>

typedef struct sp_reading {
    const char *path;
    const sp_fence *fence;             // NULL for none
    sp_album *album;                   // takes its textures
    GPtrArray *warnings;               // takes sentences, to be freed with free
    GPtrArray *files;                  // takes the path of each file that the model refers to
    void (*on_file)(const char *path); // hears of each file before it is read; may be NULL
} sp_reading;

// The readable file that `name`, a path or a URL written in the file `from`, stands for; or NULL.
// Nothing is fetched from a network. Free it with free.
char *sp_reading_find(const sp_reading *reading, const char *from, const char *name, char **error);

// Finds and decodes an image. If it cannot, it warns and gives a placeholder.
const sp_image *sp_reading_texture(const sp_reading *reading, const char *from, const char *name);

// Warns, once, that a texture has failed, and gives a placeholder.
const sp_image *sp_reading_lacks_texture(const sp_reading *reading, const char *name,
                                         const char *error);

// Warns, once, that another `kind` of file has, and of the `outcome`.
void sp_reading_lacks(const sp_reading *reading, const char *kind, const char *name,
                      const char *error, const char *outcome);
