// The geometry of an excavator's arm, in its own upright plane: x out from the slewing axis, and
// y up from the machine's origin. Directions are degrees anticlockwise from straight out.
#pragma once

#include "base/angles.h"
#include "siteplay/model.h"

enum { SP_CAB, SP_BOOM, SP_STICK, SP_BUCKET, SP_TEETH, SP_ARM_PARTS };

typedef struct sp_arm_link {
    double length, rest; // `rest` is the link's direction at rest
} sp_arm_link;

typedef struct sp_arm {
    sp_vec3 axis; // that the cab slews about, at height 0
    sp_vec3 foot; // of the boom
    sp_arm_link boom, stick, bucket;
    const sp_part *bucket_part;
    double sweep; // how far the bucket reaches from its hinge, at any curl
} sp_arm;

typedef struct sp_bucket_pose {
    double slew;
    sp_vec3 wrist; // the bucket's hinge
    double curl;   // the direction from the hinge to the teeth
} sp_bucket_pose;

// False unless the parts lie in a plane along the model's +X.
bool sp_arm_measure(sp_arm *arm, const sp_part *const *parts);

// How far the wrist is outside the arm's working range; 0 if the wrist is within reach.
double sp_arm_shortfall(const sp_arm *arm, sp_vec3 wrist);

// The nearest place at this height where the wrist can be.
sp_vec3 sp_arm_clamp(const sp_arm *arm, sp_vec3 wrist);

// Inverse and forward kinematics, with the elbow up. `angles` are the cab's, boom's, stick's and
// bucket's, from rest.
void sp_arm_inverse(const sp_arm *arm, sp_bucket_pose pose, double *angles);
sp_bucket_pose sp_arm_forward(const sp_arm *arm, const double *angles);

// How far the bucket hangs below its hinge.
double sp_bucket_depth(const sp_arm *arm, double curl);

static inline sp_vec3 sp_polar(double length, double direction) {
    const sp_sine_cosine turn = sp_sincos(direction);
    return (sp_vec3){length * turn.cosine, length * turn.sine, 0};
}
