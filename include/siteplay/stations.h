// The places of a site at one instant, as part of a frame.
#ifndef SITEPLAY_STATIONS_H
#define SITEPLAY_STATIONS_H

#include "siteplay/frame.h"

typedef enum sp_station_kind {
    SP_STATION_NONE, // a node with no STATION
    SP_STATION_WORK, // things stand in a bay for their time
    SP_STATION_LOAD,
    SP_STATION_TIP,
} sp_station_kind;

// A NODE, and what its station has done so far.
struct sp_node {
    const char *name;
    bool placed; // false until the node is laid out; `position` and `sign` mean nothing until then
    double position[3];
    double sign[3]; // the foot of its sign: on the ground, clear of roads and bays
    sp_station_kind kind;
    size_t servers;
    size_t waiting, serving;
    size_t served;      // the services that have ended
    double mean_wait;   // over the services that have begun; 0 before the first
    double utilisation; // of all servers since the start, from 0 to 1
};

#endif
