#include "assets/track_phases.h"

#include "assets/linkages.h"
#include "base/angles.h"

typedef struct track_loop {
    double x, y;     // of the middle, from the pivot
    double radius;   // of the ends
    double straight; // the length of the top, and of the bottom
    double half;     // half the way round
} track_loop;

static track_loop loop_of(const sp_part *part) {
    const double radius = ((double)part->high[1] - part->low[1]) / 2;
    const double straight = (double)part->high[0] - part->low[0] - 2 * radius;
    return (track_loop){((double)part->low[0] + part->high[0]) / 2, part->low[1] + radius, radius,
                        straight, straight + radius * 180 / SP_DEGREES_PER_RADIAN};
}

bool sp_has_track_shape(const sp_part *part) {
    const track_loop loop = loop_of(part);
    return loop.radius > 0 && loop.straight > 0;
}

// A place on the loop is the distance from the rear of the top, going forward and on round.
typedef struct loop_frame {
    sp_vec3 point;
    sp_mat3 axes; // x along the loop, and y outward
} loop_frame;

static loop_frame frame_at(const track_loop *loop, double place) {
    const double halves = floor(place / loop->half);
    const double along = place - halves * loop->half;
    const double side = fmod(halves, 2) == 0 ? 1 : -1;
    const double turn = fmax(along - loop->straight, 0) / loop->radius * SP_DEGREES_PER_RADIAN;
    return (loop_frame){
        {loop->x + side * (fmin(along, loop->straight) - loop->straight / 2), loop->y, 0},
        sp_rotation((sp_angles){.pitch = (side > 0 ? 0 : 180) - turn})};
}

static double place_of(const track_loop *loop, sp_vec3 point) {
    double x = point.x - loop->x;
    double y = point.y - loop->y;
    const bool second_half = fabs(x) > loop->straight / 2 ? x < 0 : y < 0;
    x = (second_half ? -x : x) + loop->straight / 2;
    y = second_half ? -y : y;
    const double turn = x > loop->straight ? sp_atan2(x - loop->straight, y) : 0;
    return (second_half ? loop->half : 0) + fmin(x, loop->straight) +
           loop->radius * turn / SP_DEGREES_PER_RADIAN;
}

static sp_vertex advanced(const track_loop *loop, sp_vertex vertex, double distance) {
    const sp_vec3 point = sp_vec3_of_floats(vertex.position);
    const double place = place_of(loop, point);
    const loop_frame from = frame_at(loop, place);
    const loop_frame to = frame_at(loop, place + distance);
    const sp_vec3 offset = sp_apply_inverse(&from.axes, sp_subtract(point, from.point));
    const sp_vec3 normal = sp_apply_inverse(&from.axes, sp_vec3_of_floats(vertex.normal));
    sp_vec3_store_floats(vertex.position, sp_add(to.point, sp_apply(&to.axes, offset)));
    sp_vec3_store_floats(vertex.normal, sp_apply(&to.axes, normal));
    return vertex;
}

static double pitch_of(const sp_part *track) {
    return 2 * loop_of(track).half / track->linkage.amount;
}

sp_part *sp_make_track_phases(const sp_part *track) {
    const track_loop loop = loop_of(track);
    size_t bytes = sizeof(sp_part) + track->mesh_count * sizeof(sp_mesh);
    for (size_t i = 0; i < track->mesh_count; i++)
        bytes += track->meshes[i].vertex_count * sizeof(sp_vertex);
    sp_part *phases = sp_reallocate(NULL, SP_TRACK_PHASES, bytes);
    sp_mesh *mesh = (sp_mesh *)(phases + SP_TRACK_PHASES);
    sp_vertex *vertex = (sp_vertex *)(mesh + SP_TRACK_PHASES * track->mesh_count);
    for (int phase = 0; phase < SP_TRACK_PHASES; phase++) {
        const double share = (double)phase / SP_TRACK_PHASES;
        const double distance = (share - round(share)) * pitch_of(track); // the least distortion
        phases[phase] = *track;
        phases[phase].meshes = mesh;
        for (const sp_mesh *own = track->meshes; own < track->meshes + track->mesh_count; own++) {
            *mesh = *own;
            (mesh++)->vertices = vertex;
            for (size_t i = 0; i < own->vertex_count; i++)
                *vertex++ = advanced(&loop, own->vertices[i], distance);
        }
    }
    return phases;
}

const sp_part *sp_track_phase(const sp_part *track, double distance) {
    const double cleats = distance / pitch_of(track);
    const double share = isfinite(cleats) ? cleats - floor(cleats) : 0;
    const int phase = (int)(share * SP_TRACK_PHASES + 0.5) % SP_TRACK_PHASES;
    return phase == 0 ? track : &track->linkage.phases[phase];
}
