#include "effects/demolition/piling.h"

#include "ground/reshaping.h"
#include "scene/clock.h"

// A pile has fewer layers if the layers would be thinner than this, or edit more tiles in all.
#define THINNEST_LAYER 0.03 // metres
#define MOST_TILE_EDITS 8192.0
#define MOST_LAYERS 64.0

// Each layer is laid as its time begins, so that no piece lies on rubble that is yet to come.
typedef struct piling_event {
    sp_event event;
    sp_demolition_spec *spec;
    double from, to; // of the pile's growth, in the collapse's own time
    int layers, laid;
} piling_event;

static void lay_until(sp_scene *scene, sp_demolition_spec *spec, double until) {
    sp_reshape(scene, (sp_reshaping){.kind = SP_RUBBLE_FALL,
                                     .pile = &spec->pile,
                                     .since = spec->laid_until,
                                     .until = until});
    spec->laid_until = until;
}

static double next_layer_time(const piling_event *piling) {
    return sp_mix(piling->from, piling->to, (double)piling->laid / piling->layers);
}

static double recording_time_of(const sp_demolition_spec *spec, double time) {
    return sp_instant(spec->start + sp_seconds_taken(spec) * time / spec->span);
}

static bool lay_layer(sp_scene *scene, sp_event *event) {
    piling_event *piling = (piling_event *)event;
    sp_demolition_spec *spec = piling->spec;
    if (scene->clock.now >= sp_rubble_end_time(spec))
        return false;
    piling->laid++;
    lay_until(scene, spec, piling->laid < piling->layers ? next_layer_time(piling) : spec->span);
    event->time = recording_time_of(spec, next_layer_time(piling));
    return piling->laid < piling->layers;
}

static void clear_rubble(sp_scene *scene, const sp_entity *entity) {
    sp_each(active, &scene->effects->demolition->active) {
        sp_demolition_spec *spec = *active;
        if (spec->object != entity || spec->laid_until == 0 ||
            scene->clock.now < sp_rubble_end_time(spec))
            continue;
        sp_reshape(scene, (sp_reshaping){.kind = SP_RUBBLE_CLEARANCE,
                                         .pile = &spec->pile,
                                         .until = spec->laid_until});
        spec->laid_until = 0;
    }
}

// The tiles under a pile are no coarser than the survey.
static double tiles_under(const sp_demolition_spec *spec) {
    const sp_rubble_pile *pile = &spec->pile;
    const sp_terrain *survey = sp_survey_of(spec->bed);
    const double finer = survey ? fmax(pile->place.cell[0] / survey->spacing[0], 1) : 1;
    return finer * finer * pile->columns * pile->rows / (SP_TILE_CELLS * SP_TILE_CELLS);
}

void sp_record_pile(sp_scene *scene, sp_demolition_spec *spec) {
    const sp_rubble_pile *pile = &spec->pile;
    piling_event piling = {.event.run = lay_layer, .spec = spec, .from = INFINITY};
    double peak = 0;
    for (int i = 0; i < pile->columns * pile->rows; i++)
        if (pile->samples[i].depth > 0) {
            piling.from = fmin(piling.from, pile->samples[i].from);
            piling.to = fmax(piling.to, pile->samples[i].to);
            peak = fmax(peak, pile->samples[i].depth);
        }
    if (peak == 0)
        return;
    scene->model_ended = clear_rubble;
    if (spec->duration == 0) {
        lay_until(scene, spec, spec->span);
        return;
    }
    piling.layers = (int)ceil(
        fmin(fmin(peak / THINNEST_LAYER, MOST_TILE_EDITS / tiles_under(spec)), MOST_LAYERS));
    piling.event.time = recording_time_of(spec, piling.from);
    piling_event *added = sp_duplicate(&piling, sizeof piling);
    sp_event_queue_add(&scene->event_queue, &added->event);
}
