#include "effects/paste/births.h"

#include "base/random.h"
#include "fluid/block.h"

enum { CANDIDATES = 8, MOST_BATCHES = 6, MOST_ROUNDS = 32 };

// Clearances, in spacings: enough within the source, enough around the source, and the least.
#define ENOUGH_ROOM 0.6F
#define ENOUGH_ROOM_AROUND 0.9F
#define LEAST_ROOM 0.3F
#define BEYOND_A_SURFACE (-1.F)

// The origin follows births that are this many metres off, at most once in this many ticks.
#define FAR 256.0
enum { ORIGIN_TICKS = 150000 };

// Purposes of random numbers. Each batch of candidates has two purposes, from FOR_PLACES on.
enum { FOR_APPEARANCE, FOR_PLACES };

static const sp_birth *birth_of(const sp_particle_system *system, const sp_run *run) {
    return &system->record->births.items[run->birth];
}

// The first run that has not ended before a time.
static uint32_t first_run_from(const sp_emitter *emitter, double time) {
    uint32_t low = 0;
    for (uint32_t high = emitter->runs.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (emitter->runs.items[middle].end < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Iterates over the births of paste between two times.
typedef struct birth_cursor {
    const sp_particle_system *system;
    double from, last;
    uint32_t next_run;
    const sp_run *run;
    uint64_t particle, end;
} birth_cursor;

static birth_cursor births_between(const sp_particle_system *system, double from, double last) {
    return (birth_cursor){system, from, last, .next_run = first_run_from(system->emitter, from)};
}

// Goes to the first birth of the next run that has births of paste.
static bool next_run(birth_cursor *births) {
    const sp_emitter *emitter = births->system->emitter;
    while (births->next_run < emitter->runs.count) {
        births->run = &emitter->runs.items[births->next_run++];
        if (births->run->start > births->last)
            break;
        births->particle = sp_born_by(births->run, sp_instant_before(births->from));
        births->end = sp_born_by(births->run, births->last);
        if (births->particle < births->end && birth_of(births->system, births->run)->paste > 0)
            return true;
    }
    return false;
}

static sp_source_pose source_of(const birth_cursor *births) {
    const sp_particle_system *system = births->system;
    const sp_run *run = births->run;
    return run->burst != SP_NO_BURST ? system->record->bursts.items[run->burst]
                                     : sp_source_pose_at(system->scene, system->record->entity,
                                                         sp_birth_time(run, births->particle),
                                                         birth_of(system, run)->inherit != 0);
}

double sp_paste_next_birth(const sp_particle_system *system, double from, double horizon) {
    birth_cursor births = births_between(system, from, horizon);
    if (!next_run(&births))
        return INFINITY;
    const double time = sp_birth_time(births.run, births.particle);
    return source_of(&births).pose.placed
               ? time
               : fmin(sp_still_until(system->scene, system->record->entity, time), births.run->end);
}

float sp_paste_prepare_births(sp_paste_body *body, const sp_paste_step *step) {
    const sp_paste_state *state = &body->state;
    float largest = 0;
    for (birth_cursor births = births_between(&body->system, step->from, step->last);
         next_run(&births);) {
        const sp_birth *birth = birth_of(&body->system, births.run);
        const bool first = largest == 0;
        largest = MAX(largest, (float)birth->largest_size);
        if (!first || (state->awake.count > 0 && state->step - state->origin_step < ORIGIN_TICKS))
            continue;
        births.particle = births.end - 1;
        const sp_source_pose source = source_of(&births);
        const sp_vec3 place = sp_to_world(&source.pose, birth->source.origin);
        if (source.pose.placed &&
            (state->pages.count == 0 || sp_distance(place, state->origin) > FAR))
            sp_paste_move_origin(body, place);
    }
    return largest;
}

// For each candidate, a sample of each of two domains, about the domains' own origins.
typedef struct candidate_samples {
    _Alignas(64) float first[3][SP_WIDEST], second[3][SP_WIDEST];
} candidate_samples;

static sp_vec3 drawn(const float parts[3][SP_WIDEST], int number) {
    return (sp_vec3){parts[0][number], parts[1][number], parts[2][number]};
}

// A particle that is being born.
typedef struct paste_emission {
    sp_paste_body *body;
    const sp_paste_step *step;
    const sp_birth *birth;
    uint64_t key;
    double time;
    sp_source_pose source;
    sp_paste_environment environment; // from the birth to the step's end
    float radius;
} paste_emission;

static candidate_samples sample_candidates(const paste_emission *emission, int purpose,
                                           const sp_domain *first, const sp_domain *second) {
    candidate_samples got;
    const sp_shape shapes[] = {sp_shape_of(first, (sp_vec3){0}), sp_shape_of(second, (sp_vec3){0})};
    emission->body->scratch->sampler->sample(
        &shapes[0], &shapes[1], (sp_random_key){sp_hash_word(emission->key, (uint64_t)purpose), 0},
        0, CANDIDATES,
        &(sp_samples){{got.first[0], got.first[1], got.first[2]},
                      {got.second[0], got.second[1], got.second[2]}});
    return got;
}

static sp_paste_grain grain_of(const paste_emission *emission, const sp_run *run) {
    const sp_birth *birth = emission->birth;
    const sp_domain unit_box = {.kind = SP_BOX, .axes = SP_IDENTITY};
    const candidate_samples got =
        sample_candidates(emission, FOR_APPEARANCE, &birth->color, &unit_box);
    sp_paste_grain grain = {.born = emission->time,
                            .dies = sp_instant(emission->time + run->life),
                            .size =
                                (float)sp_mix(birth->size, birth->largest_size, got.second[0][0]),
                            .variety = got.second[1][0],
                            .birth = run->birth,
                            .status = SP_PASTE_AWAKE};
    const sp_vec3 color = sp_add(birth->color.origin, drawn(got.first, 0));
    sp_vec3_store_floats(grain.color,
                         sp_vec3_min(sp_vec3_max(color, (sp_vec3){0}), (sp_vec3){1, 1, 1}));
    return grain;
}

// The distance to a grid's nearest member, in units of the pair's spacing, up to `room`.
static float room_in(const paste_emission *emission, const sp_hash_grid *grid, const float place[3],
                     float room) {
    sp_paste_scratch *scratch = emission->body->scratch;
    const float spacing = emission->step->link.elastic_reach;
    const float largest = emission->body->state.extremes.largest;
    scratch->kernel->find(grid, place, room * spacing * (emission->radius + largest / 2),
                          scratch->slots);
    sp_each(slot, scratch->slots) {
        const sp_grid_member other = sp_member_at(grid, *slot);
        const float distance = sqrtf(sp_squared_distance(place, other.position));
        room = MIN(room, distance / (spacing * (emission->radius + other.radius)));
    }
    return room;
}

typedef struct birth_candidate {
    float position[3], velocity[3];
    float earlier[3]; // extrapolated back to the step's start, the time of the grids
    float room;
} birth_candidate;

// The two large terms cancel first, so that a far site gives the same bits as a near site.
static sp_vec3 from_origin(const sp_paste_body *body, const sp_pose *pose, sp_vec3 local) {
    const sp_mat3 axes = sp_axes_of(pose);
    return sp_add(sp_subtract(pose->position, body->state.origin), sp_apply(&axes, local));
}

static birth_candidate candidate_of(const paste_emission *emission, const candidate_samples *got,
                                    int number, sp_vec3 aside, float to_beat) {
    const sp_birth *birth = emission->birth;
    const sp_paste_body *body = emission->body;
    const sp_vec3 local = sp_add(birth->source.origin, drawn(got->first, number));
    const sp_vec3 point = from_origin(body, &emission->source.pose, local);
    const sp_vec3 carried = sp_subtract(from_origin(body, &emission->source.later, local), point);
    const sp_vec3 own = sp_add(birth->velocity.origin, drawn(got->second, number));
    const sp_vec3 velocity = sp_add(sp_apply(&emission->source.pose.rotation, own),
                                    sp_times(carried, birth->inherit / SP_VELOCITY_LEAD));
    const sp_vec3 position = sp_add(point, aside);
    birth_candidate tried = {.room = BEYOND_A_SURFACE};
    float in_source[3];
    sp_vec3_store_floats(in_source, point);
    sp_vec3_store_floats(tried.position, position);
    sp_vec3_store_floats(tried.velocity, velocity);
    sp_vec3_store_floats(
        tried.earlier, sp_add(position, sp_times(velocity, emission->step->from - emission->time)));
    if (sp_dot(aside, aside) > 0 &&
        body->scratch->kernel->separated(&emission->environment, in_source, tried.position))
        return tried;
    tried.room = room_in(emission, &body->scratch->awake, tried.earlier, 1);
    if (tried.room > to_beat)
        tried.room = room_in(emission, &body->asleep, tried.earlier, tried.room);
    return tried;
}

// Round 0 tries the source itself, and each later round a wider ball about the source. Candidates
// that are beyond a surface are replaced by further batches.
static void try_round(const paste_emission *emission, int round, birth_candidate *best) {
    double spread = emission->radius;
    for (int i = 0; i < round; i++)
        spread *= 1.2;
    const sp_domain ball = {.kind = SP_SPHERE, .axes = SP_IDENTITY};
    for (int batch = 0, open = 0; batch < MOST_BATCHES && open < CANDIDATES && best->room < 1;
         batch++) {
        const int purpose = FOR_PLACES + 2 * (round * MOST_BATCHES + batch);
        const candidate_samples got = sample_candidates(emission, purpose, &emission->birth->source,
                                                        &emission->birth->velocity);
        const candidate_samples aside = round > 0
                                            ? sample_candidates(emission, purpose + 1, &ball, &ball)
                                            : (candidate_samples){0};
        for (int i = 0; i < CANDIDATES && best->room < 1; i++) {
            const birth_candidate tried = candidate_of(
                emission, &got, i, sp_times(drawn(aside.first, i), spread), best->room);
            open += tried.room != BEYOND_A_SURFACE;
            if (tried.room > best->room)
                *best = tried;
        }
    }
}

// A full source swells, rather than exploding. `round` is the round that the last birth reached.
static birth_candidate find_room(const paste_emission *emission, int *round) {
    birth_candidate best = {.room = BEYOND_A_SURFACE};
    try_round(emission, 0, &best);
    if (best.room >= (*round > 0 ? ENOUGH_ROOM_AROUND : ENOUGH_ROOM))
        return best;
    const int first = MAX(*round - 3, 0);
    for (int tries = 0; tries < MOST_ROUNDS && best.room < ENOUGH_ROOM_AROUND; tries++) {
        *round = (first + tries) % MOST_ROUNDS + 1;
        try_round(emission, *round, &best);
    }
    return best;
}

// Returns whether there was room for the particle.
static bool emit_particle(paste_emission *emission, const sp_run *run, int *round) {
    sp_paste_body *body = emission->body;
    const sp_paste_grain grain = grain_of(emission, run);
    emission->radius = grain.size / 2;
    const birth_candidate best = find_room(emission, round);
    if (best.room < LEAST_ROOM)
        return false;
    const uint32_t number =
        sp_paste_state_add(&body->state, &grain, &body->scratch->checkpoints->bytes);
    sp_mass *mass = sp_paste_add_mass(body, number, best.position, emission->time);
    memcpy(mass->velocity, best.velocity, sizeof mass->velocity);
    sp_grid_member member = {.radius = mass->radius};
    memcpy(member.position, best.earlier, sizeof member.position);
    sp_hash_grid_add(&body->scratch->awake, &member);
    body->scratch->kernel->drift(&emission->environment, emission->step->link, mass);
    return true;
}

void sp_paste_emit(sp_paste_body *body, const sp_paste_step *step) {
    const sp_rheology_track *track = sp_rheology_track_of(body->system.scene, body->system.record);
    paste_emission emission = {.body = body, .step = step};
    for (birth_cursor births = births_between(&body->system, step->from, step->last);
         next_run(&births);) {
        const sp_run *run = births.run;
        emission.birth = birth_of(&body->system, run);
        emission.time = NAN;
        for (int round = 0; births.particle < births.end; births.particle++) {
            const double time = sp_birth_time(run, births.particle);
            if (time != emission.time) {
                emission.source = source_of(&births);
                emission.environment = sp_paste_environment_of(body, time, step->to);
            }
            const uint64_t key = sp_rheology_at(track, time)->key;
            emission.time = time;
            emission.key = sp_hash_word(key, run->first + births.particle);
            if (run->burst == SP_NO_BURST &&
                sp_is_dry(body->system.world, body->system.record, time))
                continue;
            if (emission.source.pose.placed && !emit_particle(&emission, run, &round))
                break;
        }
    }
}
