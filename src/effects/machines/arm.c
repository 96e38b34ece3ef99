#include "effects/machines/arm.h"

// Shares of the boom and stick together: the elbow neither locks straight nor folds flat.
#define MOST_EXTENDED 0.99
#define MOST_FOLDED 0.4

static sp_link link_between(const sp_part *from, const sp_part *to) {
    const sp_vec3 span = sp_subtract(sp_vec3_load(to->pivot), sp_vec3_load(from->pivot));
    return (sp_link){sqrt(span.x * span.x + span.y * span.y), sp_atan2(span.y, span.x)};
}

bool sp_arm_measure(sp_arm *arm, const sp_part *const *parts) {
    const double *axis = parts[SP_CAB]->pivot;
    const double *foot = parts[SP_BOOM]->pivot;
    const sp_part *scoop = parts[SP_BUCKET];
    *arm = (sp_arm){.axis = {axis[0], 0, axis[2]},
                    .foot = {foot[0] - axis[0], foot[1], 0},
                    .boom = link_between(parts[SP_BOOM], parts[SP_STICK]),
                    .stick = link_between(parts[SP_STICK], scoop),
                    .bucket = link_between(scoop, parts[SP_TEETH]),
                    .scoop = scoop};
    for (int direction = 0; direction < 360; direction += 45)
        arm->sweep = fmax(arm->sweep, sp_arm_hang(arm, direction));
    return arm->boom.length > 0 && arm->stick.length > 0 && scoop->pivot[0] > axis[0] &&
           fabs(scoop->pivot[2] - axis[2]) < 0.1 * arm->boom.length;
}

static double longest(const sp_arm *arm) {
    return MOST_EXTENDED * (arm->boom.length + arm->stick.length);
}

static double shortest(const sp_arm *arm) {
    return fmax(MOST_FOLDED * (arm->boom.length + arm->stick.length),
                1.05 * fabs(arm->boom.length - arm->stick.length));
}

double sp_arm_shortfall(const sp_arm *arm, sp_vec3 wrist) {
    const double distance = sp_distance(wrist, arm->foot);
    return fmax(0, fmax(distance - longest(arm), shortest(arm) - distance));
}

sp_vec3 sp_arm_clamp(const sp_arm *arm, sp_vec3 wrist) {
    const double rise = wrist.y - arm->foot.y;
    const double nearest = sqrt(fmax(shortest(arm) * shortest(arm) - rise * rise, 0));
    const double furthest = sqrt(fmax(longest(arm) * longest(arm) - rise * rise, 0));
    wrist.x = arm->foot.x + fmin(fmax(wrist.x - arm->foot.x, nearest), furthest);
    return wrist;
}

void sp_arm_solve(const sp_arm *arm, sp_grip grip, double *turns) {
    const sp_vec3 span = sp_subtract(grip.wrist, arm->foot);
    const double distance = sp_length(span);
    const double boom = arm->boom.length;
    const double stick = arm->stick.length;
    // By the law of cosines, the elbow is this far along the span, and this far above it.
    const double along = (distance * distance + boom * boom - stick * stick) / (2 * distance);
    const double above = sqrt(fmax(boom * boom - along * along, 0));
    const double aim = sp_atan2(span.y, span.x);
    const double boom_turn = aim + sp_atan2(above, along) - arm->boom.rest;
    const double stick_turn = aim - sp_atan2(above, distance - along) - arm->stick.rest;
    turns[SP_CAB] = grip.slew;
    turns[SP_BOOM] = boom_turn;
    turns[SP_STICK] = stick_turn - boom_turn;
    turns[SP_BUCKET] = grip.curl - arm->bucket.rest - stick_turn;
}

sp_grip sp_arm_grip(const sp_arm *arm, const double *turns) {
    const double stick_turn = turns[SP_BOOM] + turns[SP_STICK];
    const sp_vec3 elbow =
        sp_add(arm->foot, sp_polar(arm->boom.length, arm->boom.rest + turns[SP_BOOM]));
    return (sp_grip){turns[SP_CAB],
                     sp_add(elbow, sp_polar(arm->stick.length, arm->stick.rest + stick_turn)),
                     arm->bucket.rest + stick_turn + turns[SP_BUCKET]};
}

double sp_arm_hang(const sp_arm *arm, double curl) {
    const sp_sine_cosine turn = sp_sincos(curl - arm->bucket.rest);
    double lowest = fmin(sp_polar(arm->bucket.length, curl).y, 0);
    for (size_t m = 0; m < arm->scoop->mesh_count; m++) {
        const sp_mesh *mesh = &arm->scoop->meshes[m];
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            const float *point = mesh->vertices[v].position;
            const double height = point[0] * turn.sine + point[1] * turn.cosine;
            lowest = height < lowest ? height : lowest;
        }
    }
    return -lowest;
}
