#include "effects/machines/machines.h"

#include "effects/effect.h"
#include "scene/references.h"

#define D SP_VALUE("d", sp_duration)
#define VOLUME SP_OPTION("VOLUME", "v", sp_volume)

// clang-format off
static const sp_statement rows[] = {
    {"HOOKTO", sp_crane_hook_to, SP_MOTION, "A tower-crane slews, trolleys and hoists its hook to p in the world.",
     {SP_VALUE("crane", sp_whole_object), SP_VALUE("p", sp_point), D}},
    {"DIG", sp_excavator_dig, SP_MOTION,
     "An excavator makes one pass, from p in the world into the truck, whose load "
     "gains v: by default a fifth of its capacity.",
     {SP_VALUE("excavator", sp_whole_object), SP_VALUE("p", sp_point),
      SP_VALUE("truck", sp_whole_object), D, VOLUME}},
    {"TIP", sp_truck_tip, SP_MOTION,
     "A dump-truck tips its load, or v of it, and lowers its bed. From the first HEAP on, its dirt piles up.",
     {SP_VALUE("truck", sp_whole_object), D, VOLUME, SP_FLAG("HEAP")}},
};
// clang-format on

static const sp_statement_group statements = SP_GROUP("Machines", rows);

const sp_effect sp_machines_effect = {.statements = &statements};
