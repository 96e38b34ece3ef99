// Cuts solids, breaks a solid into pieces, and makes a piece drawable.
#pragma once

#include "effects/demolition/fracture/solid.h"
#include "effects/demolition/random_stream.h"

enum { SP_FOLDS = 2 };

// A plane that is folded into panels. In the coordinates (s, t, h) that `axes` measure from
// `origin`, panel i is h = heights[i] + slopes[i]·s, where i is the number of folds at or before s.
typedef struct sp_cutter {
    sp_vec3 origin;
    sp_mat3 axes;
    double folds[SP_FOLDS];
    double heights[SP_FOLDS + 1], slopes[SP_FOLDS + 1];
    double tolerance; // points on the cutter that are nearer than this count as one point
} sp_cutter;

// A cutter for a solid about `size` across. The folds leave the plane by about `roughness`·`size`.
sp_cutter sp_cutter_through(sp_vec3 origin, sp_vec3 normal, double size, double roughness,
                            sp_random_stream *rng);

// Adds the part behind the cutter to `halves[0]`, and the part on its normal's side to `halves[1]`.
void sp_solid_cut(const sp_solid *solid, const sp_shell *shells, const sp_cutter *cutter,
                  sp_solid halves[2]);

typedef struct sp_fracture sp_fracture;

// The fracture takes ownership of `whole`. The model must outlast the fracture.
sp_fracture *sp_fracture_create(sp_solid *whole, const sp_source_model *model, uint32_t pieces,
                                uint64_t key);
void sp_fracture_destroy(sp_fracture *fracture);

// Cuts the largest piece in two. Returns false once there are enough pieces, or none can be cut.
bool sp_fracture_cut(sp_fracture *fracture);

uint32_t sp_fracture_count(const sp_fracture *fracture);

// Takes a piece out, for the caller to release. The count must be above 0.
sp_solid sp_fracture_take(sp_fracture *fracture);

// A drawable piece. Vertices keep their coordinates in the whole solid, so any grain stays in
// place.
typedef struct sp_piece_shape {
    sp_part part;
    sp_vec3 centre;
    sp_vec3 flat; // the normal of the side that the piece would lie on
    double radius, area, volume;
    sp_vec3 color; // of the largest facet's material where broken, from 0 to 1
} sp_piece_shape;

// Each facet takes its normals, colours and texture from its source triangle.
sp_piece_shape *sp_piece_shape_create(const sp_solid *solid, const sp_source_model *model,
                                      uint64_t digest);
void sp_piece_shape_destroy(sp_piece_shape *shape);

// The colour, from 0 to 1, that a triangle's material has where it is broken.
sp_vec3 sp_broken_color(const sp_source_triangle *source);

// The support function: the greatest of (vertex − centre)·direction.
double sp_piece_shape_support(const sp_piece_shape *shape, sp_vec3 direction);
