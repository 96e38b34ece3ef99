// The types of arguments that name things in the scene. Each sets `index` and `text`.
#pragma once

#include "scene/scene.h"
#include "trace/types.h"

// Any object, or object:part with the part's full name in `member`.
extern const sp_type sp_object_or_part;

// The same, or object:pattern with the pattern in `member` and SP_PART_PATTERN in `choice`.
extern const sp_type sp_object_or_parts;
enum { SP_PART_PATTERN = 1 };

extern const sp_type sp_whole_object, sp_fluid_object;
extern const sp_type sp_class_name, sp_path_name, sp_line_name;

// The object that an argument names; for a part, its owner.
static inline sp_entity *sp_object_of(const sp_scene *scene, const sp_value *value) {
    return scene->entities.items[value->index];
}

// The object or part that an argument names. This creates a part, so call it once nothing can fail.
static inline sp_entity *sp_entity_of(sp_scene *scene, const sp_value *value) {
    sp_entity *object = sp_object_of(scene, value);
    return value->member.length > 0 ? sp_scene_part(scene, object, value->member) : object;
}

// Whether a new name is free among `names`. If not, rejects the call.
bool sp_claim_name(const sp_call *call, const sp_value *name, const char *kind,
                   const sp_names *names);
