// A terrain under construction: the heights, and which samples are the user's own ground.
#pragma once

#include "ground/grid.h"

typedef struct sp_terrain_draft {
    sp_grid ground; // heights from origin.y, the level of the ground beyond
    uint8_t *kinds; // an sp_ground_kind for each height
    sp_vec3 origin;
    double spacing[2];
} sp_terrain_draft;

// Allocates a draft's samples, all with one height and kind.
void sp_terrain_draft_open(sp_terrain_draft *draft, int columns, int rows, float height,
                           sp_ground_kind kind);
void sp_terrain_draft_release(sp_terrain_draft *draft);

static inline double sp_widest_spacing(const sp_terrain_draft *draft) {
    return fmax(draft->spacing[0], draft->spacing[1]);
}

// A sample's offset from the draft's origin, at height 0.
static inline sp_vec3 sp_sample_place(const sp_terrain_draft *draft, int column, int row) {
    return (sp_vec3){column * draft->spacing[0], 0, row * draft->spacing[1]};
}

typedef struct sp_sample_rect {
    sp_sample_range columns, rows;
} sp_sample_rect;

// The samples between two corners, which count from the origin.
static inline sp_sample_rect sp_samples_within(const sp_terrain_draft *draft, sp_vec3 low,
                                               sp_vec3 high) {
    const double *spacing = draft->spacing;
    return (sp_sample_rect){
        sp_samples_between(low.x / spacing[0], high.x / spacing[0], draft->ground.columns),
        sp_samples_between(low.z / spacing[1], high.z / spacing[1], draft->ground.rows)};
}

static inline double sp_sample_count(sp_sample_rect rect) {
    return (rect.columns.last - rect.columns.first + 1.0) *
           (rect.rows.last - rect.rows.first + 1.0);
}

// Makes the border level ground, and whatever cannot be reached from there without crossing the
// site, site.
void sp_terrain_draft_enclose(sp_terrain_draft *draft);

// These take over the draft. The first makes a survey, whose border is level and whose site takes
// in whatever it encloses. The second makes the grid of a design; see sp_grid_shape.
sp_terrain *sp_terrain_make(sp_terrain_draft *draft);
sp_terrain *sp_design_grid_make(const sp_terrain_draft *draft);
void sp_terrain_free(sp_terrain *terrain);

enum { SP_SAMPLE_TRIANGLES = 6 }; // how many triangles meet at a sample

// How many of the triangles at a sample of the site have no corner on the apron; 0 off the site.
// Each triangle stands for a sixth of a cell of the site's area.
int sp_site_triangles(const sp_terrain *terrain, int column, int row);
