#include "effects/machines/arm.h"

// Shares of the boom and stick together: the elbow neither locks straight nor folds flat.
#define MAX_EXTENSION 0.99
#define MIN_EXTENSION 0.4

static sp_arm_link link_between(const sp_part *from, const sp_part *to) {
    const sp_vec3 span = sp_subtract(sp_vec3_load(to->pivot), sp_vec3_load(from->pivot));
    return (sp_arm_link){sqrt(span.x * span.x + span.y * span.y), sp_atan2(span.y, span.x)};
}

bool sp_arm_measure(sp_arm *arm, const sp_part *const *parts) {
    const double *axis = parts[SP_CAB]->pivot;
    const double *foot = parts[SP_BOOM]->pivot;
    const sp_part *bucket_part = parts[SP_BUCKET];
    *arm = (sp_arm){.axis = {axis[0], 0, axis[2]},
                    .foot = {foot[0] - axis[0], foot[1], 0},
                    .boom = link_between(parts[SP_BOOM], parts[SP_STICK]),
                    .stick = link_between(parts[SP_STICK], bucket_part),
                    .bucket = link_between(bucket_part, parts[SP_TEETH]),
                    .bucket_part = bucket_part};
    for (int direction = 0; direction < 360; direction += 45)
        arm->sweep = fmax(arm->sweep, sp_bucket_depth(arm, direction));
    return arm->boom.length > 0 && arm->stick.length > 0 && bucket_part->pivot[0] > axis[0] &&
           fabs(bucket_part->pivot[2] - axis[2]) < 0.1 * arm->boom.length;
}

static double longest(const sp_arm *arm) {
    return MAX_EXTENSION * (arm->boom.length + arm->stick.length);
}

static double shortest(const sp_arm *arm) {
    return fmax(MIN_EXTENSION * (arm->boom.length + arm->stick.length),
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

void sp_arm_inverse(const sp_arm *arm, sp_bucket_pose pose, double *angles) {
    const sp_vec3 span = sp_subtract(pose.wrist, arm->foot);
    const double distance = sp_length(span);
    const double boom = arm->boom.length;
    const double stick = arm->stick.length;
    // By the law of cosines, the elbow is this far along the span, and this far above it.
    const double along = (distance * distance + boom * boom - stick * stick) / (2 * distance);
    const double above = sqrt(fmax(boom * boom - along * along, 0));
    const double aim = sp_atan2(span.y, span.x);
    const double boom_turn = aim + sp_atan2(above, along) - arm->boom.rest;
    const double stick_turn = aim - sp_atan2(above, distance - along) - arm->stick.rest;
    angles[SP_CAB] = pose.slew;
    angles[SP_BOOM] = boom_turn;
    angles[SP_STICK] = stick_turn - boom_turn;
    angles[SP_BUCKET] = pose.curl - arm->bucket.rest - stick_turn;
}

sp_bucket_pose sp_arm_forward(const sp_arm *arm, const double *angles) {
    const double stick_turn = angles[SP_BOOM] + angles[SP_STICK];
    const sp_vec3 elbow =
        sp_add(arm->foot, sp_polar(arm->boom.length, arm->boom.rest + angles[SP_BOOM]));
    return (sp_bucket_pose){
        angles[SP_CAB], sp_add(elbow, sp_polar(arm->stick.length, arm->stick.rest + stick_turn)),
        arm->bucket.rest + stick_turn + angles[SP_BUCKET]};
}

double sp_bucket_depth(const sp_arm *arm, double curl) {
    const sp_sine_cosine turn = sp_sincos(curl - arm->bucket.rest);
    double lowest = fmin(sp_polar(arm->bucket.length, curl).y, 0);
    for (size_t m = 0; m < arm->bucket_part->mesh_count; m++) {
        const sp_mesh *mesh = &arm->bucket_part->meshes[m];
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            const float *point = mesh->vertices[v].position;
            const double height = point[0] * turn.sine + point[1] * turn.cosine;
            lowest = height < lowest ? height : lowest;
        }
    }
    return -lowest;
}
