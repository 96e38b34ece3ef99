#include "effects/stations/lanes.h"

#include "scene/channels.h"
#include "scene/motion_checker.h"

#define LONGEST_MOVE 8.0 // seconds
#define CREEP 0.15       // lengths of a vehicle a second
#define SLOWEST_CREEP 1. // metres a second

static double length_of(const sp_yard_lane *lane) {
    return lane->head - lane->tail;
}

// How far along a lane the room behind its last member starts.
static double room_in(const sp_yard_lane *lane) {
    const sp_visitor *last = lane->members.count > 0 ? *sp_last(&lane->members) : NULL;
    return last ? last->place - last->aft : length_of(lane);
}

static void list_as_open(sp_yard_lane *lane) {
    if (!lane->listed)
        sp_min_heap_add(&lane->line->open, (sp_costed){0, lane->number});
    lane->listed = true;
}

sp_lane_place_offer sp_next_place(sp_scene *scene, sp_yard_line *line, const sp_visitor *visitor) {
    for (;;) {
        if (line->open.count == 0)
            list_as_open(sp_open_lane(scene, line));
        sp_yard_lane *lane = line->lanes.items[line->open.items[0].number];
        const double place = room_in(lane) - visitor->fore;
        if (lane->members.count == 0 || place >= 0.9 * visitor->aft)
            return (sp_lane_place_offer){lane, place};
        sp_min_heap_take(&line->open);
        lane->listed = false;
    }
}

void sp_take_place(sp_scene *scene, sp_yard_line *line, sp_visitor *visitor) {
    const sp_lane_place_offer offer = sp_next_place(scene, line, visitor);
    visitor->yard = line->yard;
    visitor->lane = offer.lane;
    visitor->place = offer.place;
    *sp_push(&offer.lane->members) = visitor;
}

void sp_give_up_place(sp_scene *scene, sp_visitor *visitor) {
    sp_yard_lane *lane = sp_take(&visitor->lane);
    if (!lane)
        return;
    uint32_t kept = 0;
    sp_each(member, &lane->members) {
        if (*member != visitor)
            lane->members.items[kept++] = *member;
    }
    lane->members.count = kept;
    sp_close_up(scene, lane);
}

bool sp_is_in_lane(const sp_visitor *visitor) {
    const sp_track *track = &visitor->entity->tracks[SP_POSITION];
    return visitor->lane && track->count > 0 && sp_last(track)->flags & SP_ON_PATH &&
           sp_last(track)->way == visitor->lane->path;
}

static double distance_now(const sp_scene *scene, const sp_visitor *visitor) {
    return sp_segment_value(sp_last_travel(visitor->entity), scene->clock.now);
}

// No member arrives sooner than the member ahead. Returns the time that the move takes.
static double move_up(sp_scene *scene, sp_visitor *member, double place, double least) {
    const sp_segment *last = sp_last_travel(member->entity);
    const double here = distance_now(scene, member);
    member->place = place = fmax(place, here);
    if (last->to == place)
        return fmax(least, last->end - scene->clock.now);
    const double speed = fmax(CREEP * member->size.length, SLOWEST_CREEP);
    const double duration = fmax(least, fmin((place - here) / speed, LONGEST_MOVE));
    const sp_segment travel = {
        .from = here, .to = place, .way = member->lane->path, .flags = SP_EASED};
    sp_record_path(scene, member->entity, travel, duration, 0);
    if (scene->motion_checker)
        sp_checker_exempt_glide(scene, member->entity);
    return duration;
}

void sp_close_up(sp_scene *scene, sp_yard_lane *lane) {
    double room = length_of(lane);
    double duration = 0;
    list_as_open(lane);
    for (uint32_t i = 0; i < lane->members.count && lane->line->closes_up; i++) {
        sp_visitor *member = lane->members.items[i];
        const bool stands = !member->driving && sp_is_in_lane(member);
        if (stands && member->entity->live->paused)
            member->place = distance_now(scene, member);
        else if (stands)
            duration = move_up(scene, member, room - member->fore, duration);
        room = member->place - member->aft;
    }
}
