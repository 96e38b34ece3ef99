#include "effects/stations/statements.h"

#include "effects/deposit/arguments.h"
#include "effects/stations/plant.h"
#include "effects/stations/positions.h"
#include "effects/stations/roads.h"
#include "effects/stations/service.h"
#include "effects/stations/site.h"
#include "effects/stations/statistics.h"
#include "effects/stations/trunk_roads.h"
#include "effects/stations/visits.h"
#include "scene/references.h"
#include "scene/statements.h"

#define SHORTEST_ROAD 1e-3 // metres, for a LENGTH of 0

static void define_node(sp_call *call) {
    enum { NAME, POSITION };
    sp_scene *scene = call->scene;
    sp_stations_record *record = sp_stations_of(scene);
    if (!sp_claim_name(call, &call->args[NAME], "a node", record->names))
        return;
    sp_node_record *node = *sp_push(&record->nodes) = sp_new(sp_node_record, 1);
    *node = (sp_node_record){.name = sp_keep_text(scene, call->args[NAME].text),
                             .number = record->nodes.count - 1,
                             .declared = scene->clock.now,
                             .placed = INFINITY,
                             .has_own_position = call->args[POSITION].given};
    sp_names_add(record->names, node->name, node->number);
    *sp_push(&scene->story.node_queues) = (sp_changes){0};
    sp_count_waiting(scene, node, 0);
    if (node->has_own_position)
        sp_place_node(scene, node, call->args[POSITION].vector);
    else
        record->unplaced++;
    sp_site_changed(scene);
}

static void define_road(sp_call *call) {
    enum { FROM, TO, VIA, LENGTH, WIDTH, ONEWAY };
    sp_scene *scene = call->scene;
    sp_stations_record *record = sp_stations_of(scene);
    const sp_value *args = call->args;
    if (args[FROM].index == args[TO].index) {
        sp_reject(call, &args[TO], SP_CODE_BAD_ARGUMENT, "expected two different nodes");
        return;
    }
    sp_road_record *road = sp_push(&record->roads);
    *road = (sp_road_record){.ends = {args[FROM].index, args[TO].index},
                             .length = args[LENGTH].given ? fmax(args[LENGTH].number, SHORTEST_ROAD)
                                                          : NAN,
                             .width = sp_number_or(&args[WIDTH], NAN),
                             .has_own_length = args[LENGTH].given,
                             .one_way = args[ONEWAY].given};
    for (uint32_t i = 0; args[VIA].given && i < args[VIA].count; i++)
        *sp_push(&road->via) = args[VIA].points[i];
    bool is_placed = true;
    for (int end = 0; end < 2; end++) {
        *sp_push(&sp_node_of(scene, road->ends[end])->roads) = record->roads.count - 1;
        is_placed &= sp_node_of(scene, road->ends[end])->placed < INFINITY;
    }
    record->lane_count += road->one_way ? 1 : 2;
    sp_admit_classes(scene);
    if (is_placed && !sp_road_may_share(scene, road))
        sp_draw_road(scene, road);
    else
        *sp_push(&record->undrawn) = record->roads.count - 1;
    sp_site_changed(scene);
}

// The arguments of STATION.
enum { NODE, LOADS, TIPS, SERVERS, CLASS, FROM_CUT, INTO, HEAP };

static bool are_names_free(const sp_call *call, const sp_node_record *node, uint32_t count) {
    for (uint32_t i = 1; i <= count; i++) {
        SP_AUTOFREE char *name = sp_format("%s.%u", node->name, i);
        if (sp_scene_find(call->scene, sp_slice_of(name))) {
            sp_reject(call, &call->args[NODE], SP_CODE_NAME_IN_USE,
                      "the name '%s', for a machine, is already in use by an object", name);
            return false;
        }
    }
    return true;
}

static bool can_open(const sp_call *call, const sp_node_record *node) {
    const sp_value *args = call->args;
    if (node->station.servers > 0)
        sp_reject(call, &args[NODE], SP_CODE_NAME_IN_USE, "the node '%s' already has a station",
                  node->name);
    else if (args[LOADS].given && args[TIPS].given)
        sp_reject(call, &args[TIPS], SP_CODE_BAD_ARGUMENT, "expected LOAD or TIP, and not both");
    else if (args[HEAP].given && !args[TIPS].given)
        sp_reject(call, &args[HEAP], SP_CODE_BAD_ARGUMENT, "HEAP is for a station with TIP");
    else if (args[FROM_CUT].given && !args[LOADS].given)
        sp_reject(call, &args[FROM_CUT], SP_CODE_BAD_ARGUMENT, "FROM is for a station with LOAD");
    else if (args[INTO].given && !args[TIPS].given)
        sp_reject(call, &args[INTO], SP_CODE_BAD_ARGUMENT, "INTO is for a station with TIP");
    else if (args[INTO].given && args[HEAP].given)
        sp_reject(call, &args[INTO], SP_CODE_BAD_ARGUMENT, "expected HEAP or INTO, not both");
    else
        return true;
    return false;
}

static void create_machines(const sp_call *call, sp_node_record *node) {
    sp_scene *scene = call->scene;
    const uint32_t class =
        call->args[CLASS].given ? call->args[CLASS].index : sp_usual_machine(scene);
    for (uint32_t i = 0; i < node->station.servers; i++) {
        SP_AUTOFREE char *name = sp_format("%s.%u", node->name, i + 1);
        node->station.bays[i].machine = sp_create_object(scene, sp_slice_of(name), class);
        sp_set_automatic_state(scene, node->station.bays[i].machine, "idle", SP_IDLE_COLOR);
    }
}

static void define_station(sp_call *call) {
    sp_scene *scene = call->scene;
    const sp_value *args = call->args;
    sp_node_record *node = sp_node_of(scene, args[NODE].index);
    const uint32_t servers = (uint32_t)sp_number_or(&args[SERVERS], 1);
    const bool has_machines = args[LOADS].given || args[CLASS].given;
    if (!can_open(call, node) || (has_machines && !are_names_free(call, node, servers)))
        return;
    node->station = (sp_station){.kind = args[LOADS].given  ? SP_STATION_LOAD
                                         : args[TIPS].given ? SP_STATION_TIP
                                                            : SP_STATION_WORK,
                                 .opened = scene->clock.now,
                                 .heaps = args[HEAP].given,
                                 .has_own_class = args[CLASS].given,
                                 .servers = servers,
                                 .bays = sp_new_zeroed(sp_bay, servers)};
    const sp_value *earthwork = &args[args[LOADS].given ? FROM_CUT : INTO];
    if (earthwork->given)
        node->station.earthwork = sp_container_of(scene, earthwork->index);
    if (has_machines)
        create_machines(call, node);
    *sp_push(&sp_stations_of(scene)->unbuilt) = node->number;
    sp_site_changed(scene);
}

static bool read_node(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    return sp_read_known_name(cursor, type, "node", sp_stations_of(cursor->scene)->names, value);
}

// As sp_points, but a single point will do.
static bool read_via(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    (void)type;
    return sp_points.read(cursor, &sp_points, value) || value->count == 1;
}

static const sp_type node_name = {.description = "a node", .read = read_node};
static const sp_type via = {.description = "one or more vectors (x,y,z)", .read = read_via};
static const sp_type server = {
    "a whole number", sp_read_whole_number, 1, 10000, "from 1 to 10,000", NULL};

#define VISIT                                                                                      \
    SP_VALUE("obj", sp_whole_object), SP_VALUE("node", node_name), SP_VALUE("d", sp_duration)

// clang-format off
static const sp_statement rows[] = {
    {"NODE", define_node, 0,
     "A place, with its name on a sign. With no p, the next GO or SERVE lays it out from its roads.",
     {SP_VALUE("name", sp_name), SP_MAYBE("p", sp_point)}},
    {"ROAD", define_road, 0,
     "Joins two nodes, with a lane each way. LENGTH is the model's distance, however long it is drawn.",
     {SP_VALUE("a", node_name), SP_VALUE("b", node_name), SP_OPTION("VIA", "p ...", via),
      SP_OPTION("LENGTH", "l", sp_length_or_zero), SP_OPTION("WIDTH", "w", sp_positive_length),
      SP_FLAG("ONEWAY")}},
    {"STATION", define_station, 0,
     "Lays out n bays, a waiting line and room to pull clear. LOAD or CLASS creates a machine at "
     "each bay, node.1 and so on. With FROM or INTO, the station lies at that earthwork, and digs or fills it.",
     {SP_VALUE("node", node_name), SP_FLAG("LOAD"), SP_FLAG("TIP"), SP_OPTION("SERVERS", "n", server),
      SP_OPTION("CLASS", "c", sp_class_name), SP_OPTION("FROM", "cut", sp_cut_name),
      SP_OPTION("INTO", "embankment", sp_embankment_name), SP_FLAG("HEAP")}},
    {"GO", sp_go, SP_MOTION,
     "Takes the shortest way by road, arrives after d, and joins a station's line. An unplaced "
     "object appears there.",
     {VISIT}},
    {"SERVE", sp_serve, SP_MOTION,
     "Pulls into a free bay, and is loaded with v (by default a bedful), tips or stands, all within d.",
     {VISIT, SP_OPTION("SERVER", "k", server), SP_OPTION("VOLUME", "v", sp_volume)}},
};
// clang-format on

const sp_statement_group sp_station_statements = SP_GROUP("Roads and stations", rows);
