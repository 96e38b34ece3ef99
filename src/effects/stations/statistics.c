#include "effects/stations/statistics.h"

#include "scene/drape.h"

void sp_count_waiting(sp_scene *scene, const sp_node_record *node, int change) {
    sp_changes *queue = &scene->story.node_queues.items[node->number];
    const double waiting = sp_number_at(queue, scene->clock.now, 0) + change;
    sp_change_now(queue, scene->clock.now)->number = waiting;
}

static sp_node_tally tally_at(const sp_node_record *node, double time) {
    const uint32_t count = sp_count_until(&node->tallies, time);
    sp_node_tally tally = count > 0 ? node->tallies.items[count - 1] : (sp_node_tally){0};
    tally.busy += MIN(tally.serving, node->station.servers) * (time - tally.time);
    tally.time = time;
    return tally;
}

static sp_node_tally *tally_to_change(const sp_scene *scene, sp_node_record *node) {
    const sp_node_tally now = tally_at(node, scene->clock.now);
    if (node->tallies.count == 0 || sp_last(&node->tallies)->time < now.time)
        *sp_push(&node->tallies) = now;
    return sp_last(&node->tallies);
}

void sp_count_service_begun(const sp_scene *scene, sp_node_record *node, double waited) {
    sp_node_tally *tally = tally_to_change(scene, node);
    tally->serving++;
    tally->begun++;
    tally->waited += waited;
}

void sp_count_service_ended(const sp_scene *scene, sp_node_record *node) {
    sp_node_tally *tally = tally_to_change(scene, node);
    tally->serving--;
    tally->served++;
}

sp_node sp_node_at(const sp_scene *scene, const sp_node_record *node, double time) {
    const sp_node_tally tally = tally_at(node, time);
    sp_node seen = {
        .name = node->name,
        .placed = node->placed <= time,
        .waiting = (size_t)sp_number_at(&scene->story.node_queues.items[node->number], time, 0),
        .serving = tally.serving,
        .served = tally.served,
        .mean_wait = tally.begun > 0 ? tally.waited / (double)tally.begun : 0};
    if (node->station.servers > 0 && node->station.opened <= time) {
        seen.kind = node->station.kind;
        seen.servers = node->station.servers;
        seen.utilisation = time > 0 ? fmin(tally.busy / (time * node->station.servers), 1) : 0;
    }
    if (!seen.placed)
        return seen;
    const uint32_t signs = sp_count_until(&node->signs, time);
    sp_vec3 sign = signs > 0 ? node->signs.items[signs - 1].point : node->junction;
    sign.y = sp_terrain_height(sp_terrain_at(scene, time), sign.x, sign.z);
    sp_vec3_store(seen.position, node->position);
    sp_vec3_store(seen.sign, sign);
    return seen;
}
