// Every effect: the folder effects/NAME defines `sp_NAME_effect`. Within a phase, effects run in
// this order, and the manual lists their statements in this order. Earthworks come first, because
// that effect derives the ground.
#pragma once

#define SP_EFFECTS(EFFECT)                                                                         \
    EFFECT(earthworks)                                                                             \
    EFFECT(machines)                                                                               \
    EFFECT(stations)                                                                               \
    EFFECT(dust)                                                                                   \
    EFFECT(deposit)                                                                                \
    EFFECT(water)                                                                                  \
    EFFECT(hose)                                                                                   \
    EFFECT(paste)                                                                                  \
    EFFECT(demolition)                                                                             \
    EFFECT(surface)
