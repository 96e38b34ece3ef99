// Which container is a truck's load, and the limit that the truck's CAPACITY puts on the load.
#pragma once

#include "effects/deposit/record.h"

// The container NAME.load, or else a container on the truck. NULL if there is neither.
sp_container_record *sp_load_of(const sp_scene *scene, const sp_entity *truck);

// Rates a truck's load by the CAPACITY that the truck's class has now.
void sp_rate_load(sp_scene *scene, sp_container_record *load, const sp_entity *truck, bool hidden);

// Rates a container if the container is the load of a truck that has a CAPACITY.
void sp_apply_capacity(sp_scene *scene, sp_container_record *container);

// SET CLASS … CAPACITY.
void sp_set_class_capacity(sp_scene *scene, uint32_t class, double capacity);
