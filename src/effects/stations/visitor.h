// An object that GO or SERVE has put on the roads.
#pragma once

#include "effects/stations/yard.h"

typedef enum sp_visit_phase { SP_IDLE, SP_TRAVELLING, SP_WAITING, SP_IN_SERVICE } sp_visit_phase;

// Where a vehicle stands to be served. A truck that tips reverses there from an aisle.
typedef struct sp_spot {
    double out, left;
    double aisle;   // how far out; 0 for a bay that is driven through
    double bearing; // of the way from the aisle, to the left of outward
    double turn;    // how far along that way the truck drives before it turns to reverse; or 0
} sp_spot;

struct sp_visitor {
    sp_entity *entity;
    sp_vehicle_size size;
    double fore, aft; // how far the vehicle reaches from its origin, with the room that it keeps

    // The model's side.
    sp_visit_phase phase;
    sp_node_record *node; // where the object is or is bound for; NULL after a STOP on the road
    double arrived;
    uint32_t trip_line; // of the GO
    double trip_duration;
    sp_service *service; // NULL unless SP_IN_SERVICE
    double load;         // what stations have loaded since the last tip; NAN if that is not known
    bool made_to_heap;   // by a station, where the trace gave the truck's dirt no DEPOSIT

    // The picture's side.
    sp_drive drive;
    sp_event *driving;   // NULL at rest
    uint32_t entry_step; // of `drive`, at which the vehicle takes a place; or SP_NOT_FOUND
    sp_placement entry;  // where that step starts
    uint32_t source;
    double set_off;     // on its last trip
    sp_yard_plan *yard; // that the vehicle is in, or may still be leaving; or NULL
    sp_yard_lane *lane; // that the vehicle has a place in, or NULL
    double place;       // along the lane
    sp_bay *bay;        // that the vehicle occupies, or NULL
    sp_spot spot;       // of its last service in `yard`
};

static inline sp_visitor *sp_visitor_of(const sp_scene *scene, const sp_entity *entity) {
    const sp_stations_record *record = sp_stations_of(scene);
    return entity->id < record->visitors.count ? record->visitors.items[entity->id] : NULL;
}

// The size of a model at a scale. Anything smaller than a person gets a person's room.
static inline sp_vehicle_size sp_size_of_model(const sp_model *model, sp_vec3 scale) {
    return (sp_vehicle_size){fmax((model->high[0] - model->low[0]) * fabs(scale.x), 1),
                             fmax(2 * fmax(model->high[2], -model->low[2]) * fabs(scale.z), 0.8),
                             model->high[1] * fabs(scale.y)};
}
