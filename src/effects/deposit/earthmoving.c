// Earthmoving: the ledger's flows as changes of the ground. A move is logged when its flow starts,
// and made when the flow ends.
#include "effects/deposit/ledger_parts.h"

#include "base/spare.h"
#include "ground/ground.h"

#define NEARBY 60.0 // metres within which a dig may meet another move

static const sp_terrain *make_move(sp_terrain_editor *editor, const sp_terrain *terrain,
                                   const sp_earth_move *move, double volume) {
    switch (move->kind) {
    case SP_PILING: return sp_pile_heap(editor, terrain, &move->heap, volume);
    case SP_DIGGING: return sp_dig_ground(editor, terrain, move->dig.site, &volume);
    default:
        return sp_work_from(editor, terrain, &move->work.container->earthwork->lifts,
                            move->work.place, volume);
    }
}

const sp_terrain *sp_present_ground(const sp_ledger *ledger, sp_terrain_editor *editor,
                                    double time) {
    const sp_change *change = sp_change_at(&ledger->ground.terrains, time);
    const sp_terrain *terrain = change ? change->terrain : NULL;
    const uint32_t started = sp_count_until(&ledger->moves, time);
    for (uint32_t i = started > 0 ? ledger->moves.items[started - 1].oldest : 0; i < started; i++) {
        const sp_earth_move *move = &ledger->moves.items[i];
        if (move->start < time && time < move->end)
            terrain = make_move(editor, terrain, move, move->rate * (time - move->start));
    }
    return terrain;
}

void sp_set_ground(sp_ledger *ledger, const sp_terrain *terrain) {
    sp_note_ground(&ledger->ground.terrains, ledger->state.now, terrain);
}

uint32_t sp_start_move(sp_ledger *ledger, sp_earth_move move) {
    sp_ledger_state *state = &ledger->state;
    *sp_push(&state->open_moves) = ledger->moves.count;
    move.start = state->now;
    move.end = INFINITY;
    move.oldest = state->open_moves.items[0];
    if (move.kind == SP_PILING)
        state->heaped_from = fmin(state->heaped_from, state->now);
    *sp_push(&ledger->moves) = move;
    return ledger->moves.count - 1;
}

double sp_end_move(sp_ledger *ledger, uint32_t number) {
    sp_indices *open = &ledger->state.open_moves;
    uint32_t kept = 0;
    sp_each(other, open) {
        if (*other != number)
            open->items[kept++] = *other;
    }
    open->count = kept;
    sp_earth_move *move = &ledger->moves.items[number];
    move->end = ledger->state.now;
    const double volume = move->rate * (move->end - move->start);
    if (volume > 0)
        sp_set_ground(ledger, make_move(&ledger->scene->ground->editor, sp_ledger_ground(ledger),
                                        move, volume));
    return volume;
}

uint32_t sp_start_piling(sp_ledger *ledger, const sp_delivery *delivery) {
    const sp_deposit_material *material = &delivery->material;
    const sp_cover_kind kind = material->finish == SP_FINISH_EARTH  ? SP_COVER_EARTH_HEAP
                               : material->finish == SP_FINISH_SAND ? SP_COVER_SAND_HEAP
                                                                    : SP_COVER_WET_HEAP;
    uint32_t color = 0;
    for (int i = 0; i < 3; i++)
        color = color << 8 | (uint32_t)(255 * CLAMP(material->color[i], 0, 1) + 0.5F);
    const sp_heap_load heap = {delivery->landing.point, delivery->landing.radius, material->slope,
                               sp_cover_of(kind, color)};
    return sp_start_move(
        ledger, (sp_earth_move){.kind = SP_PILING, .rate = delivery->landing.rate, .heap = heap});
}

static bool is_nearby(sp_vec3 a, sp_vec3 b) {
    return sp_length_xz(sp_subtract(a, b)) < NEARBY;
}

// Puts on the ground all that has landed near a place so far, so that it can be dug.
static void land_near(sp_ledger *ledger, sp_vec3 place) {
    sp_each(delivery, &ledger->state.deliveries) {
        if (sp_is_piling(ledger, delivery) && is_nearby(delivery->landing.point, place)) {
            sp_end_move(ledger, delivery->logged);
            delivery->logged = sp_start_piling(ledger, delivery);
        }
    }
}

// Digs under way nearby are taken to get all that they have claimed.
double sp_diggable(sp_ledger *ledger, const sp_dig_site *site, double volume) {
    if (!ledger->shapes_ground)
        return volume;
    land_near(ledger, site->point);
    const sp_terrain *terrain = sp_ledger_ground(ledger);
    sp_each(number, &ledger->state.open_moves) {
        const sp_earth_move *move = &ledger->moves.items[*number];
        if (move->kind == SP_DIGGING && is_nearby(move->dig.site->point, site->point))
            terrain = make_move(&ledger->trial, terrain, move, move->dig.claim);
    }
    double left = volume;
    sp_dig_ground(&ledger->trial, terrain, site, &left);
    sp_arena_rewind(&ledger->trial.arena);
    return volume - left;
}

void sp_dig_at_once(sp_ledger *ledger, const sp_dig_site *site, double volume) {
    if (ledger->shapes_ground && volume > 0)
        sp_set_ground(ledger, sp_dig_ground(&ledger->scene->ground->editor,
                                            sp_ledger_ground(ledger), site, &volume));
}

void sp_restore_ground(sp_ledger *ledger, double time) {
    ledger->moves.count = sp_count_until(&ledger->moves, time);
    sp_each(number, &ledger->state.open_moves) {
        ledger->moves.items[*number].end = INFINITY;
    }
    sp_rewind_ground(ledger->scene, &ledger->ground, time);
}
