// The effect: its record, and the nodes and banks of a frame.
#include "base/map.h"
#include "base/random.h"
#include "effects/stations/banks.h"
#include "effects/stations/statements.h"
#include "effects/stations/statistics.h"
#include "effects/stations/visits.h"
#include "siteplay/siteplay.h"

static void open_record(sp_scene *scene, sp_world *world) {
    (void)world;
    scene->effects->stations = sp_new(sp_stations_record, 1);
    *scene->effects->stations = (sp_stations_record){
        .names = sp_names_create(false), .traffic = {1, 0.8, 0}, .usual_machine = SP_NOT_FOUND};
    scene->entity_called_away = sp_visitor_called_away;
    scene->entity_updated = sp_visitor_updated;
}

static void free_node(sp_node_record *node) {
    sp_release(&node->signs);
    sp_release(&node->roads);
    sp_release(&node->exits);
    sp_release(&node->tallies);
    free(node->ways);
    free(node->station.bays);
    free(node);
}

static void close_record(sp_scene *scene, sp_world *world) {
    (void)world;
    sp_stations_record *record = sp_stations_of(scene);
    sp_each(node, &record->nodes) {
        free_node(*node);
    }
    sp_each(road, &record->roads) {
        sp_release(&road->via);
        sp_release(&road->drawn);
    }
    sp_each(yard, &record->yards) {
        sp_yard_free(*yard);
    }
    sp_each(visitor, &record->visitors) {
        sp_visitor_free(*visitor);
    }
    sp_release(&record->nodes);
    sp_release(&record->roads);
    sp_release(&record->undrawn);
    sp_release(&record->unbuilt);
    sp_release(&record->to_redraw);
    sp_release(&record->carriageways);
    sp_release(&record->yards);
    sp_release(&record->plots);
    sp_release(&record->barriers);
    sp_release(&record->banks);
    sp_release(&record->visitors);
    hmfree(record->curves);
    sp_names_destroy(record->names);
    free(record);
}

typedef struct stations_simulator {
    sp_simulator simulator;
    SP_ARRAY(sp_node) nodes;
} stations_simulator;

static uint64_t hash_node(uint64_t hash, const sp_node *node) {
    hash = sp_hash_values(sp_hash_values(hash, node->position, 3), node->sign, 3);
    return SP_HASH_VALUES(sp_hash_text(hash, node->name), node->placed, node->kind,
                          (double)node->servers, (double)node->waiting, (double)node->serving,
                          (double)node->served, node->mean_wait, node->utilisation);
}

static void build(sp_simulator *simulator, const sp_assembly *assembly) {
    stations_simulator *self = (stations_simulator *)simulator;
    const sp_stations_record *record = sp_stations_of(assembly->scene);
    sp_frame *frame = assembly->frame;
    self->nodes.count = 0;
    sp_each(node, &record->nodes) {
        if ((*node)->declared > assembly->time)
            break;
        *sp_push(&self->nodes) = sp_node_at(assembly->scene, *node, assembly->time);
        frame->effects_digest = hash_node(frame->effects_digest, sp_last(&self->nodes));
    }
    frame->nodes = self->nodes.items;
    frame->node_count = self->nodes.count;
    if (assembly->extras & SP_WITH_INSTANCES)
        sp_draw_banks(assembly);
}

static void describe(const sp_simulator *simulator, const sp_frame *frame, sp_description *out) {
    (void)simulator;
    if (frame->node_count == 0)
        return;
    sp_describe_open(out, SP_ROW_GROUP, "nodes", NULL, SP_NO_ID);
    for (const sp_node *node = frame->nodes; node < frame->nodes + frame->node_count; node++) {
        sp_describe_open(out, SP_ROW_ITEM, node->name, NULL, SP_NO_ID);
        if (node->placed)
            sp_describe_point(out, "position", node->position);
        else
            sp_describe(out, "position", NAN, SP_ROW_NULL);
        sp_describe(out, "waiting", (double)node->waiting, SP_ROW_NUMBER);
        sp_describe(out, "serving", (double)node->serving, SP_ROW_NUMBER);
        sp_describe(out, "served", (double)node->served, SP_ROW_NUMBER);
        sp_describe(out, "meanWait", node->mean_wait, SP_ROW_DURATION);
        sp_describe(out, "utilisation", node->utilisation, SP_ROW_NUMBER);
        sp_describe_close(out);
    }
    sp_describe_close(out);
}

static void destroy(sp_simulator *simulator) {
    sp_release(&((stations_simulator *)simulator)->nodes);
    free(simulator);
}

static sp_simulator *create_simulator(sp_resources resources) {
    (void)resources;
    stations_simulator *self = sp_new_zeroed(stations_simulator, 1);
    self->simulator = (sp_simulator){.build = build, .describe = describe, .destroy = destroy};
    return &self->simulator;
}

const sp_effect sp_stations_effect = {.statements = &sp_station_statements,
                                      .open = open_record,
                                      .close = close_record,
                                      .create_simulator = create_simulator,
                                      .phase = SP_PHASE_GROUND};
