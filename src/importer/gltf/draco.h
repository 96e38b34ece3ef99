// A mesh that Draco has compressed, for callers in C.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sp_draco_mesh sp_draco_mesh;

// NULL if the bytes are not a mesh.
sp_draco_mesh *sp_draco_decode(const char *bytes, size_t length);
void sp_draco_destroy(sp_draco_mesh *mesh);

// These give numbers for the caller to free: three indices for each triangle, or `width` numbers
// for each of `count` points. NULL if there are none.
double *sp_draco_indices(const sp_draco_mesh *mesh, size_t *count);
double *sp_draco_attribute(const sp_draco_mesh *mesh, uint32_t id, size_t *count, size_t *width);

#ifdef __cplusplus
}
#endif
