#include "ground/lands.h"

#include "ground/ground.h"
#include "ground/regrid.h"
#include "scene/layout.h"
#include "trace/parser.h"

enum { MOST_SAMPLES = 1 << 27 }; // in all of a trace's terrains

static void use_land(sp_scene *scene, const sp_land *land) {
    sp_change_now(&scene->terrains, scene->clock.now)->terrain = land->terrain;
    sp_layout_ground(scene, land->terrain, land->low, land->high);
}

static const sp_land *find_land(const sp_ground *ground, const char *recipe) {
    const uint32_t number = sp_names_find(ground->recipes, sp_slice_of(recipe));
    if (number != SP_NOT_FOUND)
        return &ground->lands.items[number];
    return ground->lender ? find_land(ground->lender, recipe) : NULL;
}

bool sp_must_make_land(const sp_call *call, const char *recipe) {
    const sp_ground *ground = call->scene->ground;
    const sp_land *land = find_land(ground, recipe);
    if (land)
        use_land(call->scene, land);
    else if (ground->samples >= MOST_SAMPLES)
        sp_reject(call, NULL, SP_CODE_LIMIT,
                  "the terrains so far have reached the limit of %d heights in all", MOST_SAMPLES);
    return !land && ground->samples < MOST_SAMPLES;
}

void sp_keep_land(sp_scene *scene, const char *recipe, const sp_land *land) {
    sp_names_add(scene->ground->recipes, sp_keep_text(scene, sp_slice_of(recipe)),
                 scene->ground->lands.count);
    *sp_push(&scene->ground->lands) = *land;
    scene->ground->samples += (size_t)land->terrain->columns * (size_t)land->terrain->rows;
    use_land(scene, land);
}

void sp_warn_if_coarser(const sp_call *call, const sp_terrain *old, const sp_terrain *made) {
    if (old && made->spacing[0] > old->spacing[0])
        sp_warn(
            call, &call->args[0], SP_CODE_LIMIT,
            "to stay within %d heights the ground now has them %.3g %s apart, and loses what is "
            "finer; earlier cuts may be shallower, or gone",
            SP_MOST_REGRIDDED, SP_LENGTH(sp_parser_units(call->parser), made->spacing[0]));
}
