#include "scene/part_patterns.h"

typedef struct part_group {
    sp_entity *record; // NULL for group 0, the parts that no pattern has matched
    uint32_t size;
    uint32_t matches[SP_PATTERN_ROLES]; // these two are scratch for sp_select_parts
    uint32_t successors[SP_PATTERN_ROLES];
} part_group;

// Parts are known by name, so that their settings outlast a change of class.
struct sp_part_groups {
    sp_names *members; // from a part's name to an index into `group_of`
    sp_indices group_of;
    SP_ARRAY(part_group) groups;
};

typedef struct part_match {
    bool matches, has_children, has_unmatched_child;
    bool is_covered; // the part is outermost, or an outermost part carries it
    sp_pattern_role role;
    uint32_t member; // SP_NOT_FOUND for a named part
} part_match;

bool sp_pattern_matches(sp_slice pattern, sp_slice name) {
    size_t at = 0;
    size_t after_star = 0;
    size_t retry = 0;
    for (size_t i = 0; i < name.length;) {
        if (at < pattern.length && pattern.text[at] == '*') {
            after_star = ++at;
            retry = i;
            if (at == pattern.length)
                return true;
        } else if (at < pattern.length && pattern.text[at] == name.text[i]) {
            at++;
            i++;
        } else if (after_star > 0) {
            at = after_star;
            i = ++retry;
        } else {
            return false;
        }
    }
    while (at < pattern.length && pattern.text[at] == '*')
        at++;
    return at == pattern.length;
}

static void match_parts(const sp_model *model, sp_slice pattern, part_match *found) {
    for (size_t i = model->part_count - 1; i > 0; i--) {
        part_match *parent = &found[model->parts[i].parent];
        found[i].matches = sp_pattern_matches(pattern, sp_slice_of(model->parts[i].name));
        parent->has_children = true;
        parent->has_unmatched_child |= !found[i].matches;
    }
    for (size_t i = 1; i < model->part_count; i++) {
        part_match *own = &found[i];
        const bool is_nested = found[model->parts[i].parent].is_covered;
        const bool only_contains =
            model->parts[i].mesh_count == 0 && own->has_children && !own->has_unmatched_child;
        own->role = only_contains ? SP_MATCH_CONTAINER
                    : is_nested   ? SP_MATCH_NESTED
                                  : SP_MATCH_OUTERMOST;
        own->is_covered = is_nested || (own->matches && !only_contains);
    }
}

#define COPY_ARRAY(to, from)                                                                       \
    ((to)->items = sp_duplicate((from)->items, (from)->count * sizeof *(from)->items),             \
     (to)->count = (to)->capacity = (from)->count)

static void copy_settings(sp_entity *to, const sp_entity *from) {
    if (!from)
        return;
    sp_details *details = sp_details_of(to);
    sp_track *opacity = sp_track_to_write(to, SP_OPACITY);
    COPY_ARRAY(&details->settings[SP_COLOR], sp_setting_of(from, SP_COLOR));
    COPY_ARRAY(&details->settings[SP_HIDDEN], sp_setting_of(from, SP_HIDDEN));
    COPY_ARRAY(opacity, sp_track_of(from, SP_OPACITY));
}

static sp_part_groups *groups_of(sp_entity *object) {
    sp_details *details = sp_details_of(object);
    if (!details->part_groups) {
        details->part_groups = sp_new_zeroed(sp_part_groups, 1);
        details->part_groups->members = sp_names_create(false);
        *sp_push(&details->part_groups->groups) = (part_group){0};
    }
    return details->part_groups;
}

static uint32_t member_for(sp_part_groups *all, const char *name) {
    const uint32_t member = sp_names_find(all->members, sp_slice_of(name));
    if (member != SP_NOT_FOUND)
        return member;
    sp_names_add(all->members, name, all->group_of.count);
    *sp_push(&all->group_of) = 0;
    return all->group_of.count - 1;
}

// The group for those members of a group that match in one role: a new one, unless that is all.
static uint32_t split_group(sp_part_groups *all, uint32_t number, sp_pattern_role role) {
    part_group *group = &all->groups.items[number];
    const uint32_t size = group->matches[role];
    if (group->record && size == group->size)
        return number;
    sp_entity *record = sp_new_zeroed(sp_entity, 1);
    record->kind = SP_PART;
    copy_settings(record, group->record);
    group->size -= group->record ? size : 0;
    *sp_push(&all->groups) = (part_group){.record = record, .size = size};
    return all->groups.count - 1;
}

static void split_groups(sp_part_groups *all, sp_pattern_targets *targets) {
    for (uint32_t i = 0, count = all->groups.count; i < count; i++) {
        for (sp_pattern_role role = 0; role < SP_PATTERN_ROLES; role++) {
            if (all->groups.items[i].matches[role] == 0)
                continue;
            const uint32_t successor = split_group(all, i, role);
            all->groups.items[i].successors[role] = successor;
            all->groups.items[i].matches[role] = 0;
            *sp_push(targets) = (sp_pattern_target){all->groups.items[successor].record, role};
        }
    }
}

void sp_select_parts(const sp_scene *scene, sp_entity *object, sp_slice pattern,
                     sp_pattern_targets *targets) {
    const sp_model *model = sp_class_at(scene, object, scene->clock.now)->model;
    sp_part_groups *all = groups_of(object);
    SP_AUTOFREE part_match *found = sp_new_zeroed(part_match, model->part_count);
    match_parts(model, pattern, found);
    for (size_t i = 1; i < model->part_count; i++) {
        if (!found[i].matches)
            continue;
        sp_entity *named = sp_named_part(object, sp_slice_of(model->parts[i].name));
        found[i].member = named ? SP_NOT_FOUND : member_for(all, model->parts[i].name);
        if (named)
            *sp_push(targets) = (sp_pattern_target){named, found[i].role};
        else
            all->groups.items[all->group_of.items[found[i].member]].matches[found[i].role]++;
    }
    split_groups(all, targets);
    for (size_t i = 1; i < model->part_count; i++) {
        if (!found[i].matches || found[i].member == SP_NOT_FOUND)
            continue;
        uint32_t *group = &all->group_of.items[found[i].member];
        *group = all->groups.items[*group].successors[found[i].role];
    }
}

static part_group *group_of_part(const sp_entity *object, sp_slice name) {
    const sp_part_groups *all = object->details->part_groups;
    const uint32_t member = all ? sp_names_find(all->members, name) : SP_NOT_FOUND;
    return member == SP_NOT_FOUND ? NULL : &all->groups.items[all->group_of.items[member]];
}

const sp_entity *sp_part_record(const sp_entity *object, const char *name) {
    if (!object->details || (object->details->parts.count == 0 && !object->details->part_groups))
        return NULL;
    const sp_slice text = sp_slice_of(name);
    const sp_entity *named = sp_named_part(object, text);
    const part_group *group = named ? NULL : group_of_part(object, text);
    return group ? group->record : named;
}

void sp_leave_part_group(sp_entity *part) {
    part_group *group = group_of_part(part->details->owner, sp_slice_of(part->details->part_name));
    if (!group)
        return;
    copy_settings(part, group->record);
    group->size--;
}

void sp_part_groups_destroy(sp_part_groups *groups) {
    sp_each(group, &groups->groups) {
        if (group->record)
            sp_entity_release(group->record);
        free(group->record);
    }
    sp_release(&groups->groups);
    sp_release(&groups->group_of);
    sp_names_destroy(groups->members);
    free(groups);
}
