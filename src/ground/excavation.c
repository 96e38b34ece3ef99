#include "ground/excavation.h"

#include "ground/lands.h"
#include "ground/regrid.h"
#include "scene/drape.h"
#include "trace/parser.h"

enum {
    CELLS_ACROSS = 96,       // cells across a pit, where the grid has room
    USUAL_SAMPLES = 1 << 20, // a grid is made finer only up to this
    MARGIN = 3,              // cells of level ground round a cut
};

#define USUAL_SLOPE 40.0

// A floor: a level rectangle with rounded corners, swept from one point to another.
typedef struct stroke {
    sp_vec3 from, to;
    double half_x, half_z, radius;
} stroke;

typedef struct excavation_shape {
    SP_ARRAY(stroke) strokes;
    double grade; // of the sides
    double cell;  // 0 chooses
    double width; // of the cut's narrowest feature
} excavation_shape;

static double cut_height(const stroke *floor, double grade, double x, double z) {
    const sp_vec3 way = sp_subtract(floor->to, floor->from);
    const double squared = way.x * way.x + way.z * way.z;
    const double along = (x - floor->from.x) * way.x + (z - floor->from.z) * way.z;
    const sp_vec3 nearest =
        sp_vec3_mix(floor->from, floor->to, squared > 0 ? CLAMP(along / squared, 0, 1) : 0);
    const sp_vec3 beyond = {fmax(fabs(x - nearest.x) - floor->half_x, 0), 0,
                            fmax(fabs(z - nearest.z) - floor->half_z, 0)};
    return nearest.y + grade * fmax(sp_length(beyond) - floor->radius, 0);
}

// The box around a stroke whose sides rise to a height.
static sp_land reach_of(const stroke *floor, double grade, double height) {
    const sp_vec3 low = sp_vec3_min(floor->from, floor->to);
    const double side = floor->radius + fmax(height - low.y, 0) / grade;
    const sp_vec3 around = {floor->half_x + side, 0, floor->half_z + side};
    return (sp_land){NULL, sp_subtract(low, around),
                     sp_add(sp_vec3_max(floor->from, floor->to), around)};
}

static sp_land bounds_of(const excavation_shape *work, const sp_terrain *old, bool to_level) {
    sp_land all = {NULL, work->strokes.items[0].from, work->strokes.items[0].from};
    sp_each(floor, &work->strokes) {
        const double above = sp_terrain_height(to_level ? NULL : old, floor->from.x, floor->from.z);
        const sp_land one = reach_of(floor, work->grade, old && to_level ? old->origin[1] : above);
        all.low = sp_vec3_min(all.low, one.low);
        all.high = sp_vec3_max(all.high, one.high);
    }
    return all;
}

static bool lay_out(const excavation_shape *work, const sp_terrain *old, sp_terrain_draft *draft) {
    const sp_land box = bounds_of(work, old, true);
    const sp_regridding wanted = {
        .low = box.low,
        .high = box.high,
        .anchor = work->strokes.items[0].from,
        .margin = MARGIN,
        .cell = fmax(work->cell > 0 ? work->cell : work->width / CELLS_ACROSS, 1e-3),
        .is_cell_binding = work->cell > 0,
        .usual_samples = USUAL_SAMPLES};
    return sp_regrid(old, &wanted, draft);
}

// Returns how many samples were lowered, or -1 if too many would have to be visited.
static double dig(sp_terrain_draft *draft, const excavation_shape *work, double top) {
    const sp_grid *grid = &draft->ground;
    double visits = 0;
    double lowered = 0;
    sp_each(floor, &work->strokes) {
        const sp_land box = reach_of(floor, work->grade, top);
        const sp_sample_rect rect = sp_samples_within(draft, sp_subtract(box.low, draft->origin),
                                                      sp_subtract(box.high, draft->origin));
        visits += sp_sample_count(rect);
        if (visits > SP_MOST_VISITS)
            return -1;
        for (int row = rect.rows.first; row <= rect.rows.last; row++)
            for (int column = rect.columns.first; column <= rect.columns.last; column++) {
                const sp_vec3 at = sp_add(draft->origin, sp_sample_place(draft, column, row));
                const float height = (float)(cut_height(floor, work->grade, at.x, at.z) - at.y);
                float *sample = sp_grid_at(grid, column, row);
                if (height < *sample) {
                    *sample = height;
                    sp_add_to_site(draft, (size_t)(sample - grid->values));
                    lowered++;
                }
            }
    }
    return lowered;
}

static void make(const sp_call *call, const excavation_shape *work, const sp_terrain *old,
                 const char *recipe) {
    const double level = old ? old->origin[1] : 0;
    sp_land land = bounds_of(work, old, false);
    sp_terrain_draft draft;
    if (level - land.low.y > SP_LARGEST_HEIGHT) {
        sp_reject(call, &call->args[0], SP_CODE_LIMIT, "it is deeper than the limit of %.0f %s",
                  SP_LENGTH(sp_parser_units(call->parser), SP_LARGEST_HEIGHT));
        return;
    }
    if (!lay_out(work, old, &draft)) {
        sp_reject(call, &call->args[SP_EXCAVATION_CELL], SP_CODE_LIMIT,
                  "this CELL takes the ground past the limit of %d heights, or %d a side",
                  SP_MOST_REGRIDDED, SP_LARGEST_GRID);
        return;
    }
    const double lowered = dig(&draft, work, level + (old ? old->highest : 0));
    if (lowered < 0)
        sp_reject(call, &call->args[0], SP_CODE_LIMIT,
                  "cutting it would pass the limit of %.0f visits to heights", SP_MOST_VISITS);
    if (lowered == 0)
        sp_warn(call, &call->args[0], SP_CODE_OUT_OF_REACH,
                "nothing is dug: its floor is above the ground, or falls between the heights");
    if (lowered <= 0) {
        sp_terrain_draft_release(&draft);
        return;
    }
    land.terrain = sp_terrain_make(&draft);
    sp_warn_if_coarser(call, old, land.terrain);
    sp_keep_land(call->scene, recipe, &land);
}

// Releases the strokes.
static void excavate(const sp_call *call, excavation_shape *work) {
    const sp_terrain *old = sp_terrain_at(call->scene, call->scene->clock.now);
    sp_assume(work->strokes.items);
    const sp_sine_cosine slope =
        sp_sincos(sp_number_or(&call->args[SP_EXCAVATION_SLOPE], USUAL_SLOPE));
    work->grade = slope.sine / slope.cosine;
    work->cell = sp_number_or(&call->args[SP_EXCAVATION_CELL], 0);
    if (work->width == 0) {
        const sp_land box = bounds_of(work, old, false);
        work->width = fmin(box.high.x - box.low.x, box.high.z - box.low.z);
    }
    sp_string recipe = {0};
    sp_string_append_format(&recipe, "%llu\n", (unsigned long long)(old ? old->digest : 0));
    sp_call_write(call, &recipe);
    if (sp_must_make_land(call, recipe.items))
        make(call, work, old, recipe.items);
    sp_release(&recipe);
    sp_release(&work->strokes);
}

void sp_excavate_box(sp_call *call) {
    const sp_vec3 low = sp_vec3_min(call->args[0].vector, call->args[1].vector);
    const sp_vec3 high = sp_vec3_max(call->args[0].vector, call->args[1].vector);
    const sp_vec3 middle = {(low.x + high.x) / 2, low.y, (low.z + high.z) / 2};
    excavation_shape work = {0};
    *sp_push(&work.strokes) = (stroke){middle, middle, high.x - middle.x, high.z - middle.z, 0};
    excavate(call, &work);
}

void sp_excavate_disc(sp_call *call) {
    const sp_vec3 centre = call->args[0].vector;
    excavation_shape work = {0};
    *sp_push(&work.strokes) = (stroke){centre, centre, .radius = call->args[1].number};
    excavate(call, &work);
}

// Six cells span a trench's floor.
void sp_excavate_path(sp_call *call) {
    const sp_polyline *line = &call->scene->paths.items[call->args[0].index]->line;
    const double width = call->args[1].number;
    excavation_shape work = {.width = width * CELLS_ACROSS / 6};
    for (uint32_t i = 1; i < line->count; i++)
        *sp_push(&work.strokes) =
            (stroke){line->points[i - 1], line->points[i], .radius = width / 2};
    excavate(call, &work);
}
