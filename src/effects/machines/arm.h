// The geometry of an excavator's arm, in its own upright plane: x out from the slewing axis, and
// y up from the machine's origin. Directions are degrees anticlockwise from straight out.
#pragma once

#include "base/angles.h"
#include "siteplay/model.h"

enum { SP_CAB, SP_BOOM, SP_STICK, SP_BUCKET, SP_TEETH, SP_ARM_PARTS };

typedef struct sp_link {
    double length, rest; // its direction at rest
} sp_link;

typedef struct sp_arm {
    sp_vec3 axis; // that the cab slews about, at height 0
    sp_vec3 foot; // of the boom
    sp_link boom, stick, bucket;
    const sp_part *scoop;
    double sweep; // how far the bucket reaches from its hinge, whichever way it is turned
} sp_arm;

// Where the bucket is.
typedef struct sp_grip {
    double slew;
    sp_vec3 wrist; // the bucket's hinge
    double curl;   // the direction from the hinge to the teeth
} sp_grip;

// False unless the parts lie in a plane along the model's +X.
bool sp_arm_measure(sp_arm *arm, const sp_part *const *parts);

// How far the wrist would be beyond the arm's reach, or inside it; 0 if it can be there.
double sp_arm_shortfall(const sp_arm *arm, sp_vec3 wrist);

// The nearest place at this height where the wrist can be.
sp_vec3 sp_arm_clamp(const sp_arm *arm, sp_vec3 wrist);

// Between a grip and the turns of the cab, boom, stick and bucket from rest, with the elbow up.
void sp_arm_solve(const sp_arm *arm, sp_grip grip, double *turns);
sp_grip sp_arm_grip(const sp_arm *arm, const double *turns);

// How far the bucket hangs below its hinge.
double sp_arm_hang(const sp_arm *arm, double curl);

static inline sp_vec3 sp_polar(double length, double direction) {
    const sp_sine_cosine turn = sp_sincos(direction);
    return (sp_vec3){length * turn.cosine, length * turn.sine, 0};
}
