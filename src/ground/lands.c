#include "ground/lands.h"

#include "ground/ground.h"
#include "ground/regrid.h"
#include "scene/layout.h"
#include "trace/parser.h"

#include <glib.h>

enum { MOST_SAMPLES = 1 << 27 }; // in all of a trace's terrains

static void use_land(sp_scene *scene, const sp_land *land) {
    sp_change_now(&scene->terrains, scene->clock.now)->terrain = land->terrain;
    sp_layout_ground(scene, land->terrain, land->low, land->high);
}

bool sp_must_make_land(const sp_call *call, const char *recipe) {
    const sp_ground *ground = call->scene->ground;
    const sp_land *land = g_hash_table_lookup(ground->lands, recipe);
    if (!land && ground->lender)
        land = g_hash_table_lookup(ground->lender->lands, recipe);
    if (land)
        use_land(call->scene, land);
    else if (ground->samples >= MOST_SAMPLES)
        sp_reject(call, NULL, SP_CODE_LIMIT,
                  "the terrains so far have reached the limit of %d heights in all", MOST_SAMPLES);
    return !land && ground->samples < MOST_SAMPLES;
}

void sp_keep_land(sp_scene *scene, const char *recipe, const sp_land *land) {
    g_hash_table_insert(scene->ground->lands, sp_copy_text(recipe),
                        sp_duplicate(land, sizeof *land));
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
