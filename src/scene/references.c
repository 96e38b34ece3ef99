#include "scene/references.h"

#include "base/global_id.h"
#include "scene/part_patterns.h"

static bool is_pattern(sp_slice name) {
    return memchr(name.text, '*', name.length) != NULL;
}

static bool refuse_part(sp_cursor *cursor, const sp_entity *object, const sp_class *class,
                        sp_slice name) {
    if (!class)
        return sp_refuse(cursor, SP_CODE_WRONG_OBJECT, "the fluid object '%s' has no part '%.*s'",
                         object->name, SP_QUOTE(name));
    if (is_pattern(name))
        return sp_refuse(cursor, SP_CODE_UNKNOWN_NAME,
                         "'%.*s' is a pattern, which only HIDE, SHOW, COLOR and OPACITY take",
                         SP_QUOTE(name));
    sp_suggestion guess = {.word = name};
    for (size_t i = 1; i < class->model->part_count; i++) {
        const sp_slice known = sp_slice_of(class->model->parts[i].name);
        sp_suggestion_consider(&guess, sp_is_global_id(name) ? sp_global_id_of(known) : known);
    }
    sp_string hint = {0};
    sp_suggestion_append(&guess, &hint);
    sp_refuse(cursor, SP_CODE_UNKNOWN_NAME, "'%s' has no part '%.*s'%s", object->name,
              SP_QUOTE(name), guess.best.text ? hint.items : "; `siteplay models` lists parts");
    sp_release(&hint);
    return false;
}

static bool read_pattern(sp_cursor *cursor, const sp_entity *object, const sp_class *class,
                         sp_value *value) {
    value->choice = SP_PART_PATTERN;
    bool found = class->placeholder;
    for (size_t i = 1; !found && i < class->model->part_count; i++)
        found = sp_pattern_matches(value->member, sp_slice_of(class->model->parts[i].name));
    return found ? sp_advance(cursor)
                 : sp_refuse(cursor, SP_CODE_UNKNOWN_NAME,
                             "no part of '%s' matches '%.*s', in which capitals count; "
                             "`siteplay models` lists parts",
                             object->name, SP_QUOTE(value->member));
}

static bool read_part(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    const sp_token *token = sp_peek_name(cursor);
    if (!token || token->text.length == 0)
        return sp_expect(cursor, "a part's name");
    value->member = token->text;
    if (cursor->nesting > 0)
        return sp_advance(cursor);
    const sp_entity *object = sp_object_of(cursor->scene, value);
    const sp_class *class = sp_class_at(cursor->scene, object, cursor->scene->clock.now);
    const int node = class ? sp_find_node(class->model, token->text) : -1;
    if (node > 0)
        value->member = sp_slice_of(class->model->parts[node].name);
    else if (class && type == &sp_object_or_parts && is_pattern(token->text))
        return read_pattern(cursor, object, class, value);
    // A placeholder takes any part, so that one missing file is one warning.
    if (node > 0 || (class && class->placeholder))
        return sp_advance(cursor);
    return refuse_part(cursor, object, class, token->text);
}

static bool read_object_name(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    value->member.length = 0;
    value->choice = 0;
    return sp_read_known_name(cursor, type, "object", cursor->scene->entity_names, value);
}

static bool read_object_or_part(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    if (!read_object_name(cursor, type, value))
        return false;
    return !sp_peek_kind(cursor, SP_TOKEN_COLON) ||
           (sp_advance(cursor) && read_part(cursor, type, value));
}

static bool read_whole_object(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    if (!read_object_name(cursor, type, value))
        return false;
    return !sp_peek_kind(cursor, SP_TOKEN_COLON) ||
           sp_refuse(cursor, SP_CODE_WRONG_OBJECT, "expected %s, not a part of '%.*s'",
                     type->description, SP_QUOTE(value->text));
}

static bool read_fluid_object(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    const uint32_t start = cursor->at;
    if (!read_object_name(cursor, type, value))
        return false;
    if (cursor->nesting > 0 || sp_object_of(cursor->scene, value)->kind == SP_FLUID)
        return true;
    cursor->at = start;
    return sp_refuse(cursor, SP_CODE_WRONG_OBJECT,
                     "'%.*s' is not a fluid object; FUZZYOBJECT makes one", SP_QUOTE(value->text));
}

static bool read_class(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    return sp_read_known_name(cursor, type, "class", cursor->scene->class_names, value);
}

static bool read_path(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    return sp_read_known_name(cursor, type, "path", cursor->scene->path_names, value);
}

static bool read_line(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    return sp_read_known_name(cursor, type, "queue", cursor->scene->line_names, value);
}

const sp_type sp_object_or_part = {.description = "an object", .read = read_object_or_part};
const sp_type sp_object_or_parts = {.description = "an object", .read = read_object_or_part};
const sp_type sp_whole_object = {.description = "a whole object", .read = read_whole_object};
const sp_type sp_fluid_object = {.description = "a fluid object", .read = read_fluid_object};
const sp_type sp_class_name = {.description = "a class", .read = read_class};
const sp_type sp_path_name = {.description = "a path", .read = read_path};
const sp_type sp_line_name = {.description = "a queue", .read = read_line};

bool sp_claim_name(const sp_call *call, const sp_value *name, const char *kind,
                   const sp_names *names) {
    if (name->text.length == 0)
        sp_reject(call, name, SP_CODE_BAD_ARGUMENT, "expected a name, not empty text");
    else if (sp_names_find(names, name->text) != SP_NOT_FOUND)
        sp_reject(call, name, SP_CODE_NAME_IN_USE, "the name '%.*s' is already in use by %s",
                  SP_QUOTE(name->text), kind);
    else
        return true;
    return false;
}
