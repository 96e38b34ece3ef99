// The volumes through time. The ledger goes from event to event, between which every rate is
// steady, and keeps what it finds as tracks. It is only a cache of the recording.
#pragma once

#include "effects/deposit/heaps.h"
#include "effects/deposit/tracers.h"
#include "scene/lookahead.h"

// A container's contents, which change steadily from `time` until its next entry.
typedef struct sp_entry {
    double time;
    double volume, rate;
    double overflowed, spill; // in all, and a second
    sp_stuff stuff;
    uint32_t filling; // the FILL that is under way, or SP_NOT_FOUND
    double fill_rate;
    uint64_t sender; // of the spill
} sp_entry;

typedef SP_ARRAY(sp_entry) sp_entries;

// A steady flow onto a heap, which becomes a mound when it ends.
typedef struct sp_tipping {
    sp_landing landing;
    sp_stuff stuff;
} sp_tipping;

// A steady flow that is on its way, or arriving.
typedef struct sp_delivery {
    sp_landing landing;
    sp_stuff stuff;
    uint32_t vessel; // SP_NO_VESSEL for the ground
    uint64_t sender; // the window or the overflow that it comes from
    double delay;
    bool started;
    uint32_t logged; // its number among the landings or the tippings
} sp_delivery;

// A stretch of a feed's time, through which one volley stands for it.
typedef struct sp_window {
    uint32_t feed;
    double from, planned;
    double next; // `planned`, or sooner if something changes
    double flow; // 0 while the fluid object does not emit
    uint64_t sender;
    uint32_t age; // how many have run their course since the last change
    bool moving;
} sp_window;

// When a container will be full or empty, or its FILL over; or when, as it overflows, it has moved.
typedef struct sp_alarm {
    double time;
    uint32_t vessel;
    bool for_moving;
} sp_alarm;

// All that is not a track.
typedef struct sp_desk {
    double now;
    uint32_t news, rains; // how many have been seen
    uint64_t senders;
    SP_ARRAY(sp_window) windows;
    SP_ARRAY(sp_delivery) deliveries;
    SP_ARRAY(sp_alarm) alarms;
} sp_desk;

struct sp_ledger {
    const sp_scene *scene;
    const sp_world *world;
    bool working; // in sp_ledger_work, whose tracers land on the ledger as it stands
    sp_desk desk;
    SP_ARRAY(sp_entries) accounts; // by container
    SP_ARRAY(sp_landing) landings;
    SP_ARRAY(sp_tipping) tippings;
    sp_heaps heaps;
    sp_tracers *tracers;
    sp_indices touched; // the containers whose rates the present instant has changed
    sp_indices found;   // room to work in

    // What is worked out from the live edge on is taken back when the recording grows.
    sp_lookahead lookahead;
    sp_desk saved;
    sp_indices saved_showing, changed; // the mounds then, and the containers with entries since
};

sp_ledger *sp_ledger_create(const sp_world *world);
void sp_ledger_destroy(sp_ledger *ledger);

// Works towards a time until sp_wall_microseconds() passes `deadline`. Gives the share done.
double sp_ledger_work(sp_ledger *ledger, double time, int64_t deadline);

// The ledger, for a later phase to read as far as a time.
static inline const sp_ledger *sp_ledger_at(const sp_world *world, double time) {
    if (!world->ledger->working)
        sp_assert_derived(world, SP_PHASE_MATERIAL, time);
    return world->ledger;
}

// Never 0.
static inline uint64_t sp_new_sender(sp_ledger *ledger) {
    return ++ledger->desk.senders;
}

// Files a flow that starts at `landing.start`.
void sp_deliver(sp_ledger *ledger, const sp_delivery *delivery);

// Nothing more leaves this sender. What is on its way still arrives.
void sp_stop_sending(sp_ledger *ledger, uint64_t sender);
