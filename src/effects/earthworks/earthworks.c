// The earthworks effect: cuts and embankments, and the ground that every frame stands on.
//
// The statements (statements.c) record each earthwork as an account of the ledger. The ledger
// derives the ground along with the volumes, so this effect, which runs first, advances the ledger.
#include "base/random.h"
#include "base/spare.h"
#include "effects/deposit/ledger.h"
#include "effects/earthworks/statements.h"

typedef struct earthworks_simulator {
    sp_simulator base;
    sp_terrain_editor editor; // owns the frame's ground while earth is being moved
    SP_ARRAY(sp_earthwork) earthworks;
} earthworks_simulator;

static double prepare(sp_simulator *base, sp_world *world, int64_t deadline) {
    (void)base;
    return sp_ledger_advance(world->ledger, world->time, deadline);
}

static void list_earthworks(earthworks_simulator *self, const sp_assembly *assembly) {
    sp_frame *frame = assembly->frame;
    self->earthworks.count = 0;
    sp_each(number, &assembly->scene->effects->deposit->earthworks) {
        const sp_container_record *container = sp_container_of(assembly->scene, *number);
        if (container->created > assembly->time)
            break;
        const sp_earthwork_volumes volumes =
            sp_earthwork_at(assembly->world->ledger, container, assembly->time);
        sp_earthwork *earthwork = sp_push(&self->earthworks);
        *earthwork = (sp_earthwork){container->name,
                                    container->earthwork->lifts.shape->is_cut,
                                    volumes.planned,
                                    volumes.done,
                                    {0}};
        sp_vec3_store(earthwork->centre, container->obstacle.domain.origin);
        frame->effects_digest = SP_HASH_VALUES(sp_hash_text(frame->effects_digest, container->name),
                                               volumes.planned, volumes.done);
    }
    frame->earthworks = self->earthworks.items;
    frame->earthwork_count = self->earthworks.count;
}

static void build(sp_simulator *base, const sp_assembly *assembly) {
    earthworks_simulator *self = (earthworks_simulator *)base;
    sp_ground_view *view = assembly->world->ground;
    sp_arena_rewind(&self->editor.arena);
    view->present = sp_present_ground(assembly->world->ledger, &self->editor, assembly->time);
    view->present_time = assembly->time;
    const sp_change *first = sp_change_at(view->terrains, fmin(assembly->time, 0));
    assembly->frame->first_terrain = first ? first->terrain : NULL;
    list_earthworks(self, assembly);
}

static void describe(const sp_simulator *base, const sp_frame *frame, sp_description *out) {
    (void)base;
    if (frame->earthwork_count == 0)
        return;
    sp_describe_open(out, SP_ROW_GROUP, "earthworks", NULL, SP_NO_ID);
    for (size_t i = 0; i < frame->earthwork_count; i++) {
        const sp_earthwork *earthwork = &frame->earthworks[i];
        sp_row *item = sp_describe_open(out, SP_ROW_ITEM, earthwork->name,
                                        earthwork->is_cut ? "cut" : "embankment", SP_NO_ID);
        item->value[0] = earthwork->planned > 0 ? earthwork->done / earthwork->planned : 1;
        sp_describe(out, "planned", earthwork->planned, SP_ROW_VOLUME);
        sp_describe(out, "done", earthwork->done, SP_ROW_VOLUME);
        sp_describe_close(out);
    }
    sp_describe_close(out);
}

static void destroy(sp_simulator *base) {
    earthworks_simulator *self = (earthworks_simulator *)base;
    sp_terrain_editor_release(&self->editor);
    sp_release(&self->earthworks);
    free(self);
}

static sp_simulator *create_simulator(sp_resources resources) {
    (void)resources;
    earthworks_simulator *self = sp_new_zeroed(earthworks_simulator, 1);
    self->base = (sp_simulator){prepare, build, describe, destroy};
    return &self->base;
}

const sp_effect sp_earthworks_effect = {.statements = &sp_earthwork_statements,
                                        .create_simulator = create_simulator,
                                        .phase = SP_PHASE_GROUND};
