// A C interface to Coin, which walks a VRML file and calls a listener for what is in it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sp_coin_vertex {
    float position[3], normal[3]; // in the shape's frame
    float uv[2];                  // from the bottom left
    float color[4];               // sRGB and alpha
    float shininess;              // from 0 to 1
} sp_coin_vertex;

// Where the three axes go, then the origin. Each row's fourth number is unused.
typedef float sp_coin_matrix[4][4];

// The points, colours, normals or texture coordinates of a mesh, and how its faces pick from them.
typedef struct sp_coin_list {
    int count;
    bool per_vertex;
    const int32_t *indices;
    int index_count;
} sp_coin_list;

enum { SP_COIN_LISTS = 4 }; // the points come first

typedef struct sp_coin_listener sp_coin_listener;

// False if the file cannot be parsed.
bool sp_coin_walk(sp_coin_listener *listener, const char *path);

// The listener defines the functions below. A list of URLs gives alternatives, and ends with NULL.

// The path for a URL in the file `from`, and a file's text. Each lasts as long as the listener, or
// is NULL.
const char *sp_coin_find(sp_coin_listener *in, const char *from, const char *url);
const char *sp_coin_read(sp_coin_listener *in, const char *path, size_t *length);
void sp_coin_report_error(sp_coin_listener *in, const char *message);

// Gives the path of the file to read in an Inline's place, or NULL. The end is called either way.
const char *sp_coin_begin_inline(sp_coin_listener *in, const char *const *urls);
void sp_coin_end_inline(sp_coin_listener *in, bool damaged);

void sp_coin_begin_part(sp_coin_listener *in, const char *name, const float pivot[3]);
void sp_coin_end_part(sp_coin_listener *in);

// Coin reads past the end of a list that is too short, so a mesh is walked only if it passes.
bool sp_coin_check_faces(sp_coin_listener *in, const sp_coin_list lists[SP_COIN_LISTS]);
bool sp_coin_check_grid(sp_coin_listener *in, const sp_coin_list lists[SP_COIN_LISTS], int columns,
                        int rows);

void sp_coin_begin_shape(sp_coin_listener *in);
void sp_coin_name_material(sp_coin_listener *in, const char *name);
void sp_coin_use_image(sp_coin_listener *in, const char *const *urls);
void sp_coin_use_pixels(sp_coin_listener *in, const uint8_t *from_the_bottom, int width, int height,
                        int channels);
void sp_coin_add_triangle(sp_coin_listener *in, const sp_coin_matrix frame,
                          const sp_coin_vertex corners[3]);

#ifdef __cplusplus
}
#endif
