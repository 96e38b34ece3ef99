#include "render/silhouettes.h"

#include "base/random.h"
#include "render/quad.h"

#include <float.h>

// A caster's place is rounded to these parts of a texel, which hides the rounding of its position
// from the eye. occlusion.c enlarges each triangle by as much, so no gap opens between casters.
enum { TEXEL_PARTS = 64 };

// In texels: the most that are kept for the next picture, and the radius of the largest caster.
enum { MOST_KEPT = 4 << 20, LARGEST_RADIUS = SP_GUARD_BAND / 8 };

// A caster in a map.
typedef struct placed_caster {
    int column, row;     // of the texel that holds the centre
    double aside, up;    // the centre's place in that texel, from 0 to 1
    double depth;        // of the centre, in metres
    sp_texel_box bounds; // of what is to be drawn
} placed_caster;

static void empty(sp_silhouette_set *set) {
    set->all.count = set->nearness.count = set->by_digest.entries.count = 0;
}

void sp_silhouettes_begin(sp_silhouettes *map, const sp_shadow_view *view) {
    const sp_silhouette_set older = map->previous;
    map->previous = map->present;
    map->present = older;
    empty(&map->present);
    sp_order_sort(&map->previous.by_digest);
    map->written = (sp_size){MAX(view->size.width, map->view.size.width),
                             MAX(view->size.height, map->view.size.height)};
    map->view = *view;
    map->drawn = 0;
    const size_t count = (size_t)map->written.width * (size_t)map->written.height;
    sp_reserve(&map->depths, count + 4);
    for (size_t i = 0; i < count; i += 4)
        *(sp_quad *)&map->depths.items[i] = sp_quad_of(1);
}

static sp_texel_box overlap(sp_texel_box a, sp_texel_box b) {
    const int left = MAX(a.left, b.left);
    const int bottom = MAX(a.bottom, b.bottom);
    return (sp_texel_box){left, bottom, MAX(MIN(a.left + a.width, b.left + b.width) - left, 0),
                          MAX(MIN(a.bottom + a.height, b.bottom + b.height) - bottom, 0)};
}

static sp_texel_box map_box(const sp_shadow_view *view, const placed_caster *caster) {
    return (sp_texel_box){-caster->column, -caster->row, view->size.width, view->size.height};
}

// How many texels a caster may reach from its centre's texel, along an axis of light space.
static int reach_of(const sp_mesh_instance *instance, sp_vec3 axis, double texel) {
    const sp_culling_box box = sp_instance_box(instance);
    return (int)ceil(sp_box_reach(&box, axis, 0) / texel) + 1;
}

// Gives the texel that holds a place, and the place within the texel.
static int split(double texels, double *within) {
    const double rounded = round(texels * TEXEL_PARTS) / TEXEL_PARTS;
    *within = rounded - floor(rounded);
    return (int)floor(rounded);
}

// A caster that is much larger than the map is cut down to the map, and so is drawn again when the
// map moves.
static placed_caster place(const sp_shadow_view *view, const sp_mesh_instance *instance) {
    const sp_vec3 at = sp_apply_inverse(&view->light, sp_vec3_widen(instance->centre));
    placed_caster caster = {.depth = at.z};
    caster.column = split((at.x - view->x) / view->texel, &caster.aside);
    caster.row = split((at.y - view->y) / view->texel, &caster.up);
    const int aside = reach_of(instance, view->light.x, view->texel);
    const int up = reach_of(instance, view->light.y, view->texel);
    caster.bounds = (sp_texel_box){-aside, -up, 2 * aside + 1, 2 * up + 1};
    if (MAX(caster.bounds.width, caster.bounds.height) >
        2 * MAX(view->size.width, view->size.height))
        caster.bounds = overlap(caster.bounds, map_box(view, &caster));
    return caster;
}

static uint64_t digest_of(const sp_shadow_view *view, const sp_mesh_instance *instance,
                          const sp_lod_level *level, const placed_caster *caster) {
    const sp_gpu_mesh *mesh = instance->mesh;
    uint64_t digest = sp_hash_word(mesh->digest ? mesh->digest : (uintptr_t)mesh, level->first);
    for (int i = 0; i < 3; i++)
        digest = sp_hash_bytes(digest, instance->data.rows[i], 3 * sizeof(float));
    digest = sp_hash_bytes(digest, &caster->bounds, sizeof caster->bounds);
    return SP_HASH_VALUES(digest, view->texel, caster->aside, caster->up);
}

static int compare_keys(const void *wanted, const void *entry) {
    const uint32_t a = *(const uint32_t *)wanted;
    const uint32_t b = ((const sp_draw_key *)entry)->key;
    return (a > b) - (a < b);
}

static const sp_silhouette *find(const sp_silhouette_set *set, uint64_t digest) {
    if (set->all.count == 0)
        return NULL;
    const sp_draw_key *entry = bsearch(&(uint32_t){(uint32_t)digest}, set->by_digest.entries.items,
                                       set->all.count, sizeof *entry, compare_keys);
    return entry && set->all.items[entry->index].digest == digest ? &set->all.items[entry->index]
                                                                  : NULL;
}

// The rows of a silhouette, in the previous set or in the occlusion's buffer.
typedef struct texel_rows {
    sp_texel_box box;
    const float *first;
    size_t stride;
} texel_rows;

static texel_rows draw(sp_silhouettes *map, const sp_mesh_instance *instance,
                       const sp_lod_level *level, const placed_caster *caster) {
    const sp_shadow_view *view = &map->view;
    const sp_texel_box bounds = caster->bounds;
    const sp_camera sun = {.right = view->light.x,
                           .up = view->light.y,
                           .forward = view->light.z,
                           .size = {bounds.width, bounds.height},
                           .plan = true,
                           .pixel_base = view->texel};
    const sp_vec3 middle = {bounds.left + bounds.width / 2.0 - caster->aside,
                            bounds.bottom + bounds.height / 2.0 - caster->up, 0};
    sp_mesh_instance centred = *instance;
    for (int i = 0; i < 3; i++)
        centred.data.rows[i][3] = (float)-sp_dot(sp_vec3_widen(instance->data.rows[i]),
                                                 sp_vec3_widen(instance->mesh->info.centre));
    sp_occlusion *occlusion = &map->occlusion;
    sp_occlusion_begin(occlusion, &sun, sp_apply(&view->light, sp_times(middle, view->texel)));
    sp_occlusion_add_caster(occlusion, &centred, level);
    map->drawn++;
    const size_t stride = sp_occlusion_row_length(occlusion);
    return (texel_rows){{bounds.left, bounds.bottom + occlusion->first_row, bounds.width,
                         occlusion->end_row - occlusion->first_row},
                        occlusion->nearness.items + (size_t)occlusion->first_row * stride,
                        stride};
}

static void keep(sp_silhouette_set *set, uint64_t digest, texel_rows rows) {
    const size_t width = (size_t)rows.box.width;
    const size_t count = width * (size_t)rows.box.height;
    if (set->nearness.count + count > MOST_KEPT)
        return;
    *sp_push(&set->by_digest.entries) = (sp_draw_key){(uint32_t)digest, set->all.count};
    *sp_push(&set->all) = (sp_silhouette){digest, rows.box, set->nearness.count};
    sp_reserve(&set->nearness, set->nearness.count + count + 4);
    for (size_t row = 0; row < (size_t)rows.box.height; row++)
        memcpy(set->nearness.items + set->nearness.count + row * width,
               rows.first + row * rows.stride, width * sizeof(float));
    set->nearness.count += (uint32_t)count;
}

static float *texel_at(const sp_silhouettes *map, const placed_caster *caster, int x, int y) {
    return &map->depths.items[(y + caster->row) * map->written.width + x + caster->column];
}

static void copy_to_map(sp_silhouettes *map, const placed_caster *caster, texel_rows rows) {
    const sp_shadow_view *view = &map->view;
    const sp_texel_box box = overlap(rows.box, map_box(view, caster));
    const double range = view->far - view->near;
    const float scale = (float)(-view->texel / range);
    const float offset = (float)((caster->depth - view->near) / range) + 4 * FLT_EPSILON;
    for (int y = box.bottom; y < box.bottom + box.height && box.width > 0; y++) {
        const float *from =
            rows.first + (size_t)(y - rows.box.bottom) * rows.stride + (box.left - rows.box.left);
        float *to = texel_at(map, caster, box.left, y);
        int x = 0;
        for (; x + 4 <= box.width; x += 4)
            *(sp_quad *)&to[x] =
                sp_quad_min(*(const sp_quad *)&from[x] * scale + offset, *(sp_quad *)&to[x]);
        for (; x < box.width; x++)
            to[x] = MIN(from[x] * scale + offset, to[x]);
    }
}

// Whether the map is already nearer to the sun than a caster can be, all over a box.
static bool is_in_shadow(const sp_silhouettes *map, const sp_mesh_instance *instance,
                         const placed_caster *caster, sp_texel_box box) {
    const sp_shadow_view *view = &map->view;
    const double reach = reach_of(instance, view->light.z, view->texel) * view->texel;
    const float nearest = (float)((caster->depth - reach - view->near) / (view->far - view->near));
    for (int y = box.bottom; y < box.bottom + box.height; y++)
        if (!sp_all_above(texel_at(map, caster, box.left, y), box.width, -1, -nearest))
            return false;
    return true;
}

bool sp_silhouettes_add(sp_silhouettes *map, const sp_mesh_instance *instance,
                        const sp_lod_level *level) {
    const sp_shadow_view *view = &map->view;
    if (instance->radius > LARGEST_RADIUS * view->texel)
        return false;
    const placed_caster caster = place(view, instance);
    const sp_texel_box shown = overlap(caster.bounds, map_box(view, &caster));
    if (shown.width == 0 || shown.height == 0 || is_in_shadow(map, instance, &caster, shown))
        return true;
    const uint64_t digest = digest_of(view, instance, level, &caster);
    const sp_silhouette *kept = find(&map->previous, digest);
    const texel_rows silhouette =
        kept ? (texel_rows){kept->box, map->previous.nearness.items + kept->first,
                            (size_t)kept->box.width}
             : draw(map, instance, level, &caster);
    keep(&map->present, digest, silhouette);
    copy_to_map(map, &caster, silhouette);
    return true;
}

void sp_silhouettes_end(sp_silhouettes *map) {
    typedef uint32_t whole_quad __attribute__((vector_size(16), aligned(4), may_alias));
    const size_t count = (size_t)map->written.width * (size_t)map->written.height;
    for (size_t i = 0; i < count; i += 4) {
        const sp_quad depths = sp_quad_max(*(sp_quad *)&map->depths.items[i], sp_quad_of(0));
        const whole_quad steps =
            (whole_quad) __builtin_convertvector(depths * 0xFFFFFF, sp_quad_bits);
        *(whole_quad *)&map->depths.items[i] = steps << 8 | 0xFF;
    }
}

void sp_silhouettes_upload(const sp_silhouettes *map, int left) {
    if (map->written.width > 0)
        glTexSubImage2D(GL_TEXTURE_2D, 0, left, 0, map->written.width, map->written.height,
                        GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, map->depths.items);
}

void sp_silhouettes_forget(sp_silhouettes *map) {
    empty(&map->present);
}

static void release_set(sp_silhouette_set *set) {
    sp_release(&set->all);
    sp_release(&set->nearness);
    sp_order_release(&set->by_digest);
}

void sp_silhouettes_release(sp_silhouettes *map) {
    release_set(&map->present);
    release_set(&map->previous);
    sp_occlusion_release(&map->occlusion);
    sp_release(&map->depths);
}
