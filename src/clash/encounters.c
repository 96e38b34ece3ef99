#include "clash/encounters.h"

#include "base/map.h"
#include "clash/message.h"
#include "clash/timers.h"
#include "effects/machines/hoisting.h"

// What has gone into an object is still in it while it is this near to the object's box, in metres.
#define INSIDE_MARGIN 0.5
#define FIRST_WAIT 0.05 // seconds before looking whether that is still so; the waits then grow

typedef struct encounter_key {
    sp_id subjects[2];
    uint32_t code;
} encounter_key;

typedef struct encounter {
    encounter_key key;
    uint32_t first, nearest, last; // contacts; `last` is the one that ends last
    uint32_t lasting;              // how many contacts have no end yet
    double end;                    // of its contacts
    double review;                 // the time of its timer, or NAN for none
    bool has_load, reported;
} encounter;

struct sp_encounters {
    sp_trace *trace;
    sp_sweeper *sweeper;
    SP_ARRAY(sp_contact) contacts;
    SP_ARRAY(encounter) encounters;
    sp_timers starts;  // of the contacts that are in no encounter yet
    sp_timers reviews; // of the encounters that may be over
    struct {
        encounter_key key;
        uint32_t value;
    } * open;
};

sp_encounters *sp_encounters_create(sp_trace *trace, sp_sweeper *sweeper) {
    return sp_duplicate(&(sp_encounters){.trace = trace, .sweeper = sweeper},
                        sizeof(sp_encounters));
}

void sp_encounters_destroy(sp_encounters *all) {
    sp_release(&all->contacts);
    sp_release(&all->encounters);
    sp_release(&all->starts);
    sp_release(&all->reviews);
    hmfree(all->open);
    free(all);
}

void sp_encounters_add(sp_encounters *all, const sp_contact *contact, sp_body *const bodies[2]) {
    const uint32_t number = all->contacts.count;
    *sp_push(&all->contacts) = *contact;
    sp_timers_add(&all->starts, (sp_timer){contact->breach.during.from, number, number});
    for (int side = 0; side < 2 && isinf(contact->breach.during.to); side++)
        *sp_push(&bodies[side]->lasting_contacts) = number;
}

// False if the part is not there at that time.
static bool pose_at(const sp_scene *scene, const sp_contact *contact, int side, double time,
                    sp_pose *pose) {
    const sp_object_node part = contact->parts[side];
    if (!sp_exists_at(part.object, time) ||
        sp_class_at(scene, part.object, time)->model != contact->trees[side]->model)
        return false;
    const bool whole_model = side == 1 && sp_has_many_parts(contact->trees[side]->model);
    const sp_pose whole = sp_pose_at(scene, part.object, SP_AT(time));
    *pose = whole_model ? whole : sp_node_pose(scene, part.object, &whole, part.node, SP_AT(time));
    return pose->placed && !pose->hidden;
}

// Whether the point at which the first body went into the second is inside it at a time. A load
// in the middle of a building touches no wall, and is still in the same encounter.
static bool is_inside(const sp_scene *scene, const sp_contact *contact, double time) {
    const sp_mesh_tree *tree = contact->trees[1];
    sp_pose then;
    sp_pose now;
    sp_pose other;
    if (contact->breach.least.distance > 0 || contact->code == SP_CODE_KEEPOUT ||
        !pose_at(scene, contact, 0, contact->breach.time, &then) ||
        !pose_at(scene, contact, 0, time, &now) || !pose_at(scene, contact, 1, time, &other))
        return false;
    const sp_vec3 point = sp_to_world(&now, sp_to_local(&then, contact->breach.least.points[0]));
    const bool whole_model = sp_has_many_parts(tree->model);
    const sp_vec3 low = whole_model ? sp_vec3_load(tree->model->low)
                                    : sp_subtract(tree->root.centre, tree->root.half);
    const sp_vec3 high =
        whole_model ? sp_vec3_load(tree->model->high) : sp_add(tree->root.centre, tree->root.half);
    const sp_vec3 nearest = sp_vec3_max(low, sp_vec3_min(high, sp_to_local(&other, point)));
    return sp_distance(sp_to_world(&other, nearest), point) < INSIDE_MARGIN;
}

static bool still_hangs(const sp_scene *scene, const sp_contact *contact, double time) {
    return contact->code != SP_CODE_PASSES_THROUGH || !contact->load ||
           sp_crane_of_load(scene, contact->load, time);
}

// Whether an object hangs from the contact's crane during an encounter, or has done so and has had
// the hook in it ever since.
static bool is_slung_about_then(const sp_scene *scene, const sp_contact *contact,
                                const sp_entity *object, double end) {
    const sp_track *track = &object->tracks[SP_POSITION];
    const double start = contact->breach.during.from;
    for (uint32_t i = sp_count_until(track, end); i-- > 0;) {
        const double next = i + 1 < track->count ? fmin(track->items[i + 1].start, start) : start;
        for (int quarter = 0; quarter < 4 && next < start; quarter++)
            if (!is_inside(scene, contact, sp_mix(next, start, quarter / 4.0)))
                return false;
        if (sp_crane_of_load(scene, object, track->items[i].start) == contact->crane)
            return true;
    }
    return false;
}

// A model may lower the hook into a load before ATTACH, and raise it out again after DETACH.
static bool is_hooking_on(const sp_encounters *all, const encounter *met, double time) {
    const sp_scene *scene = all->sweeper->scene;
    const sp_contact *contact = &all->contacts.items[met->first];
    return contact->code == SP_CODE_PASSES_THROUGH && !met->has_load &&
           (is_slung_about_then(scene, contact, contact->parts[1].object, time) ||
            is_slung_about_then(scene, contact, contact->subjects[1], time));
}

static void report_encounter(sp_encounters *all, encounter *met, double time) {
    met->reported = true;
    (void)hmdel(all->open, met->key);
    if (!is_hooking_on(all, met, time))
        sp_report_clash(all->trace, all->sweeper->scene, &all->contacts.items[met->nearest],
                        all->contacts.items[met->first].source);
}

static void set_review(sp_encounters *all, encounter *met, double time) {
    const uint32_t number = (uint32_t)(met - all->encounters.items);
    met->review = time;
    sp_timers_add(&all->reviews, (sp_timer){time, number, number});
}

static void review_encounter(sp_encounters *all, sp_timer timer, double limit) {
    const sp_scene *scene = all->sweeper->scene;
    encounter *met = &all->encounters.items[timer.number];
    if (met->reported || met->lasting > 0 || met->review != timer.time)
        return;
    const sp_contact *last = &all->contacts.items[met->last];
    const double next = timer.time + FIRST_WAIT + (timer.time - met->end) / 8;
    if (timer.time < limit && next > timer.time && is_inside(scene, last, timer.time) &&
        still_hangs(scene, last, timer.time))
        set_review(all, met, next);
    else
        report_encounter(all, met, timer.time);
}

static void extend_encounter(sp_encounters *all, encounter *met, uint32_t contact) {
    const double end = all->contacts.items[contact].breach.during.to;
    if (isinf(end)) {
        met->lasting++;
    } else if (end >= met->end) {
        met->last = contact;
        met->end = end;
    }
    set_review(all, met, met->end);
}

static encounter_key key_of(const sp_contact *contact) {
    const sp_id a = contact->subjects[0]->id;
    const sp_id b = contact->subjects[1]->id;
    return (encounter_key){{MIN(a, b), MAX(a, b)}, contact->code};
}

static void join_contact(sp_encounters *all, uint32_t number) {
    sp_contact *contact = &all->contacts.items[number];
    const encounter_key key = key_of(contact);
    if (hmgeti(all->open, key) < 0) {
        hmput(all->open, key, all->encounters.count);
        *sp_push(&all->encounters) =
            (encounter){key, number, number, number, .end = contact->breach.during.from};
    }
    contact->encounter = hmget(all->open, key);
    encounter *met = &all->encounters.items[contact->encounter];
    const sp_breach *nearest = &all->contacts.items[met->nearest].breach;
    const double nearer = nearest->least.distance - contact->breach.least.distance;
    if (nearer > SP_TOUCHING / 4 || (nearer >= 0 && contact->breach.time < nearest->time))
        met->nearest = number;
    met->has_load |= contact->load != NULL;
    extend_encounter(all, met, number);
}

void sp_encounters_advance(sp_encounters *all, double time) {
    const sp_clock *clock = &all->sweeper->scene->clock;
    const double limit = isinf(time) ? clock->end : INFINITY;
    for (;;) {
        const double start = sp_timers_next(&all->starts);
        const double review = sp_timers_next(&all->reviews);
        if (fmin(start, review) >= time)
            return;
        if (start <= review)
            join_contact(all, sp_timers_take(&all->starts).number);
        else
            review_encounter(all, sp_timers_take(&all->reviews), limit);
    }
}

void sp_encounters_end_stage(sp_encounters *all, sp_body *body) {
    sp_each(number, &body->lasting_contacts) {
        sp_contact *contact = &all->contacts.items[*number];
        if (isfinite(contact->breach.during.to))
            continue;
        contact->breach.during.to = body->stage.to;
        encounter *met = &all->encounters.items[contact->encounter];
        met->lasting--;
        extend_encounter(all, met, *number);
    }
    body->lasting_contacts.count = 0;
}
