// What the recording holds of one object, fluid object or part.
#pragma once

#include "base/instant.h"
#include "base/names.h"
#include "scene/track.h"

typedef enum sp_channel {
    SP_POSITION,
    SP_HEADING,
    SP_PITCH,
    SP_ROLL,
    SP_SCALE,
    SP_BLEND, // what is left of MOVE … BLEND: a leg of the position's and the angles' offsets
    SP_OPACITY,
    SP_CHANNELS,
    SP_COMMON_CHANNELS = SP_SCALE,
    SP_MOTION_CHANNELS = SP_OPACITY,
} sp_channel;

typedef enum sp_setting {
    SP_CLASS,
    SP_COLOR,
    SP_HIDDEN,
    SP_LABEL,
    SP_GUIDE_POINT,
    SP_ODOMETER, // the distance rolled is number + slope·(how far the position segment has got)
    SP_STATE,
    SP_DEMOLISHED, // only the times count; see sp_is_demolished
    SP_BUOYANCY,   // FLOAT's density, or 0; the slope is 1 if a waterline takes its place
    SP_SETTINGS,
} sp_setting;

// Whether a change of SP_HIDDEN, which may be NULL, is ERECT's. An erected part is seen even if
// what carries it was hidden earlier.
static inline bool sp_is_erection(const sp_change *hiding) {
    return hiding && hiding->slope != 0;
}

typedef struct sp_series {
    const char *name;
    sp_changes changes;
} sp_series;

// An entity's total time in one state: number + slope·(the time since the change).
typedef struct sp_tally {
    uint32_t state;
    sp_changes changes;
} sp_tally;

static inline double sp_tally_at(const sp_change *change, double time) {
    return sp_instant(change->number + change->slope * (time - change->time));
}

typedef struct sp_entity sp_entity;
typedef struct sp_queue sp_queue;
typedef struct sp_queue_member sp_queue_member;
typedef struct sp_line sp_line;
typedef struct sp_checked_entity sp_checked_entity;
typedef struct sp_part_groups sp_part_groups;

// The rarely used members of an entity, which are allocated on first use.
typedef struct sp_details {
    sp_track tracks[SP_CHANNELS - SP_COMMON_CHANNELS];
    sp_changes settings[SP_SETTINGS];
    SP_ARRAY(sp_series) stats;
    SP_ARRAY(sp_tally) tallies;
    SP_ARRAY(sp_entity *) parts; // the parts that statements have named
    sp_names *part_numbers;      // indexes `parts`, once there are too many to search
    sp_part_groups *part_groups; // NULL until a pattern names parts
    sp_entity *owner;            // of a part
    const char *part_name;
    bool has_erected_parts; // which may be seen while the object is hidden
    uint32_t fluid;         // the entity's number among the fluid objects
} sp_details;

// The rest of a motion that PAUSE has interrupted.
typedef struct sp_remainder {
    double to, duration; // the duration is 0 for none
} sp_remainder;

// The state that only statements need. It is freed when the entity is destroyed.
typedef struct sp_live {
    sp_entity *parent, *first_child, *next_sibling, *previous_sibling;
    sp_queue *queue;
    sp_queue_member *member; // the entity's place in `queue`; reused for the next queue
    sp_line *line;
    sp_checked_entity *checked;
    double fore, aft; // clearances; NAN takes the class's
    double speed;     // of the entity's last travel
    sp_vec3 reach;    // how far a fluid's particles fly: down (x), up (y) and sideways (z)
    bool paused;
    bool has_own_state; // a STATE statement has named the entity
    sp_remainder remainders[SP_MOTION_CHANNELS];
} sp_live;

typedef enum sp_entity_kind { SP_SOLID, SP_FLUID, SP_PART } sp_entity_kind;

struct sp_entity {
    const char *name;
    sp_id id;
    uint32_t first_class : 30, kind : 2;
    double created, destroyed;
    sp_track tracks[SP_COMMON_CHANNELS];
    sp_details *details;
    sp_live *live;
};

// Frees all but what the scene's arena owns: the entity itself, and a destroyed entity's tracks.
void sp_entity_release(sp_entity *entity);

// These give an entity's details and tracks for writing, and allocate the details on first use.
sp_details *sp_details_of(sp_entity *entity);
sp_track *sp_track_to_write(sp_entity *entity, sp_channel channel);

static inline const sp_track *sp_track_of(const sp_entity *entity, sp_channel channel) {
    static const sp_track none;
    if (channel < SP_COMMON_CHANNELS)
        return &entity->tracks[channel];
    return entity->details ? &entity->details->tracks[channel - SP_COMMON_CHANNELS] : &none;
}

// The newest segment of the position of an entity that has been given a position.
static inline const sp_segment *sp_last_travel(const sp_entity *entity) {
    return sp_last(&entity->tracks[SP_POSITION]);
}

static inline const sp_changes *sp_setting_of(const sp_entity *entity, sp_setting setting) {
    static const sp_changes none;
    return entity->details ? &entity->details->settings[setting] : &none;
}

static inline bool sp_exists_at(const sp_entity *entity, double time) {
    return entity->created <= time && time < entity->destroyed;
}

// A part's object, or else the entity itself.
static inline const sp_entity *sp_whole_object_of(const sp_entity *entity) {
    return entity->kind == SP_PART ? entity->details->owner : entity;
}

// When the motions in force at `time` end, for an entity and its parts, on the channels from
// `first` to `last`; 0 for none.
double sp_end_of_motions(const sp_entity *entity, double time, sp_channel first, sp_channel last);

// The part of this name, if a statement has ever named it.
sp_entity *sp_named_part(const sp_entity *owner, sp_slice name);

// The number of the model's part with this name or GlobalId, or -1.
int sp_find_node(const sp_model *model, sp_slice name);
