#include "scene/map_conversion.h"

#include "assets/raw_model.h"
#include "base/angles.h"
#include "scene/crs.h"

// The distance over which the grid's turn and scale are measured, in metres and in longitude.
#define BASE_METRES 100.0
#define BASE_DEGREES 0.001

static bool is_in_degrees(const sp_map_conversion *map) {
    return map->x_axis[0] == 0 && map->x_axis[1] == 0;
}

// A model's -Z is its plan's Y.
static sp_vec3 on_map(const sp_map_conversion *map, sp_vec3 point) {
    const double *axis = map->x_axis;
    return sp_add(sp_vec3_load(map->origin),
                  (sp_vec3){axis[0] * point.x + axis[1] * point.z,
                            axis[1] * point.x - axis[0] * point.z, map->rise * point.y});
}

// A grid with no name, or with one that is not known, is taken to be the site's.
static const sp_survey_answer *project(const sp_call *call, const sp_value *file, const char *crs,
                                       const sp_vec3 points[2]) {
    const sp_survey_answer *answer = *crs ? sp_project_to_site(call, file, crs, points, 2) : NULL;
    if (answer && !answer->error)
        return answer;
    if (answer)
        sp_warn(call, file, SP_CODE_BAD_FILE,
                "'%.*s' is taken to be on the site's grid, as its own, '%.80s', cannot be used: %s",
                SP_QUOTE(file->text), crs, answer->error);
    return sp_project_to_site(call, file, sp_site_crs(call->scene), points, 2);
}

// The model is placed by its middle, as its origin may lie where the grids differ in turn and
// scale.
void sp_fit_to_site(const sp_call *call, const sp_value *file, sp_fit *fit) {
    sp_scene *scene = call->scene;
    if (!sp_site_crs(scene))
        return;
    const char *name = sp_intern(scene, file->text);
    sp_lock_release(&scene->lock);
    const sp_raw_model *model = sp_library_raw_model(scene->library, sp_call_folder(call), name);
    sp_lock_acquire(&scene->lock);
    const sp_map_conversion *map = &model->map;
    if (!map->crs)
        return;
    const sp_vec3 anchor = is_in_degrees(map) ? (sp_vec3){0, 0, 0} : sp_raw_model_middle(model);
    sp_vec3 base[2] = {on_map(map, anchor),
                       on_map(map, sp_add(anchor, (sp_vec3){BASE_METRES, 0, 0}))};
    base[1].x += is_in_degrees(map) ? BASE_DEGREES : 0;
    const sp_survey_answer *answer = project(call, file, map->crs, base);
    if (answer->points.count != 2) {
        sp_warn(call, file, SP_CODE_BAD_FILE, "'%.*s' stays at its own coordinates: %s",
                SP_QUOTE(file->text), answer->error ? answer->error : "it cannot be projected");
        return;
    }
    const sp_vec3 at = answer->points.items[0];
    const sp_vec3 along = sp_subtract(answer->points.items[1], at);
    fit->turn = sp_atan2(-along.z, along.x);
    fit->scale = is_in_degrees(map) ? 1 : sp_length_xz(along) / BASE_METRES;
    const sp_mat3 turn = sp_rotation((sp_angles){.heading = fit->turn});
    sp_vec3_store(fit->offset, sp_subtract(at, sp_times(sp_apply(&turn, anchor), fit->scale)));
    sp_check_near_survey(call, file, at, at);
}
