// Measures of what a replay has deposited.
#pragma once

#include "siteplay/deposit.h"
#include "support/replay.h"

// Fails the test if there is no such container.
const sp_container *container_at(replay *run, double time, const char *name);

// What has been handed on to the water.
double water_landed_by(replay *run, double time);

// The volume by which the ground has risen above its survey, summed on a grid of its own.
double surveyed_gain(const sp_frame *frame);
