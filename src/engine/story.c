#include "engine/builder.h"
#include "fluid/fluids.h"
#include "ground/ground.h"
#include "scene/camera.h"

static void build_roads(sp_builder *builder, const sp_scene *scene, double time) {
    builder->roads.count = 0;
    sp_each(number, &scene->roads) {
        const sp_path *path = scene->paths.items[*number];
        const sp_change *color = sp_change_at(&path->color, time);
        sp_road road = {.name = path->name,
                        .points = (const double(*)[3])path->line.points,
                        .point_count = path->line.count,
                        .width = sp_number_at(&path->width, time, 0),
                        .colored = color != NULL,
                        .draped = sp_number_at(&path->draped, time, 0) != 0};
        if (color)
            memcpy(road.color, color->color, sizeof road.color);
        if (road.width > 0)
            *sp_push(&builder->roads) = road;
    }
}

// Each list is in order of first appearance.
static void build_lists(sp_builder *builder, const sp_story *story, double time) {
    builder->stats.count = builder->states.count = builder->plans.count = 0;
    sp_each(series, &story->stats) {
        const sp_change *change = sp_change_at(&series->changes, time);
        if (!change)
            break;
        *sp_push(&builder->stats) = (sp_stat){series->name, NULL, change->number, change->text};
    }
    for (uint32_t i = 0; i < sp_count_until(&story->states, time); i++) {
        const sp_change *change = sp_change_at(&story->states.items[i].color, time);
        sp_assume(change); // a state has a colour from its first use
        const float *color = change->color;
        *sp_push(&builder->states) =
            (sp_state){story->states.items[i].name, {color[0], color[1], color[2]}};
    }
    for (uint32_t i = 0; i < sp_count_until(&story->plans, time); i++)
        *sp_push(&builder->plans) = story->plans.items[i].plan;
}

void sp_build_story(sp_builder *builder, const sp_scene *scene, double time, sp_frame *frame) {
    build_roads(builder, scene, time);
    build_lists(builder, &scene->story, time);
    frame->roads = builder->roads.items;
    frame->road_count = builder->roads.count;
    frame->stats = builder->stats.items;
    frame->stat_count = builder->stats.count;
    frame->states = builder->states.items;
    frame->state_count = builder->states.count;
    frame->plans = builder->plans.items;
    frame->plan_count = builder->plans.count;
    frame->caption = sp_text_at(&scene->story.captions, time);
    frame->direction = sp_direction_at(scene, time);
    frame->terrain = sp_terrain_at(scene, time);
    frame->rain = sp_number_at(&scene->fluids->rain, time, 0);
    frame->snow = sp_number_at(&scene->fluids->snow, time, 0);
    sp_vec3_store(frame->wind, sp_wind_at(scene->fluids, time));
}
