#include "ground/lands.h"

#include "ground/ground.h"

enum { MOST_SAMPLES = 1 << 27 }; // in all of a trace's surveys and shapes

const sp_land *sp_find_land(const sp_ground *ground, const char *recipe) {
    const uint32_t number = sp_names_find(ground->recipes, sp_slice_of(recipe));
    if (number != SP_NOT_FOUND)
        return &ground->lands.items[number];
    return ground->lender ? sp_find_land(ground->lender, recipe) : NULL;
}

const sp_land *sp_keep_land(sp_scene *scene, const char *recipe, const sp_land *land) {
    sp_names_add(scene->ground->recipes, sp_keep_text(scene, sp_slice_of(recipe)),
                 scene->ground->lands.count);
    *sp_push(&scene->ground->lands) = *land;
    scene->ground->samples += (size_t)land->terrain->columns * (size_t)land->terrain->rows;
    return sp_last(&scene->ground->lands);
}

bool sp_allow_heights(const sp_call *call, size_t count) {
    sp_ground *ground = call->scene->ground;
    if (ground->samples >= MOST_SAMPLES) {
        sp_reject(call, NULL, SP_CODE_LIMIT,
                  "the ground so far has reached the limit of %d heights in all", MOST_SAMPLES);
        return false;
    }
    ground->samples += count;
    return true;
}
