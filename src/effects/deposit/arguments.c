#include "effects/deposit/arguments.h"

#include "scene/references.h"

static const char *kind_of(const sp_container_record *container) {
    if (!container->earthwork)
        return container->is_pond ? "a pond" : "a container";
    return container->earthwork->lifts.shape->is_cut ? "a cut" : "an embankment";
}

static bool suits(const sp_type *type, const sp_container_record *container) {
    if (type == &sp_container_name || !container->earthwork)
        return type == &sp_container_name;
    return type == &sp_earthwork_name ||
           container->earthwork->lifts.shape->is_cut == (type == &sp_cut_name);
}

static bool read_container(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    const uint32_t start = cursor->at;
    const char *kind = strchr(type->description, ' ') + 1;
    if (!sp_read_known_name(cursor, type, kind, cursor->scene->effects->deposit->names, value))
        return false;
    if (cursor->nesting > 0)
        return true;
    const sp_container_record *container = sp_container_find(cursor->scene, value->text);
    if (container && suits(type, container))
        return true;
    cursor->at = start;
    if (container)
        return sp_refuse(cursor, SP_CODE_WRONG_OBJECT, "'%s' is %s, and not %s", container->name,
                         kind_of(container), type->description);
    return sp_refuse(cursor, SP_CODE_UNKNOWN_NAME,
                     "the container '%.*s' was destroyed with the object that it was on",
                     SP_QUOTE(value->text));
}

const sp_type sp_container_name = {.description = "a container", .read = read_container};
const sp_type sp_cut_name = {.description = "a cut", .read = read_container};
const sp_type sp_embankment_name = {.description = "an embankment", .read = read_container};
const sp_type sp_earthwork_name = {.description = "a cut or embankment", .read = read_container};

bool sp_claim_container_name(const sp_call *call, const sp_value *name) {
    const sp_container_record *known = sp_container_find(call->scene, name->text);
    return (name->text.length > 0 && !known) ||
           sp_claim_name(call, name, known && known->earthwork ? kind_of(known) : "a container",
                         call->scene->effects->deposit->names);
}

static bool allows(const sp_call *call, const sp_value *argument, const sp_type *earthworks) {
    if (!argument->given)
        return true;
    const sp_container_record *container = sp_container_of(call->scene, argument->index);
    if (container->earthwork ? earthworks && suits(earthworks, container)
                             : !container->is_pond || !earthworks)
        return true;
    const char *hint = container->is_pond ? "TRANSFER, FILL, DRAIN and DEPOSIT f WATER reach it"
                       : container->earthwork->lifts.shape->is_cut
                           ? "DIG, TRANSFER and POUR take FROM it"
                           : "TIP, TRANSFER and POUR add INTO it";
    sp_reject(call, argument, SP_CODE_WRONG_OBJECT, "'%s' is %s; %s", container->name,
              kind_of(container), hint);
    return false;
}

bool sp_can_give(const sp_call *call, const sp_value *container) {
    return allows(call, container, &sp_cut_name);
}

bool sp_can_take(const sp_call *call, const sp_value *container) {
    return allows(call, container, &sp_embankment_name);
}

bool sp_is_no_earthwork(const sp_call *call, const sp_value *container) {
    return allows(call, container, NULL);
}

static bool is_pond(const sp_call *call, const sp_value *argument) {
    return argument->given && sp_container_of(call->scene, argument->index)->is_pond;
}

// The ledger fills containers before the water phase finds what a pond has to give.
static bool can_take_from_pond(const sp_call *call, const sp_value *into) {
    if (!into->given || is_pond(call, into))
        return true;
    const sp_container_record *container = sp_container_of(call->scene, into->index);
    sp_reject(call, into, SP_CODE_WRONG_OBJECT,
              "'%s' is %s, and a pond can be pumped only into another pond; write one TRANSFER "
              "FROM the pond and another INTO '%s'",
              container->name, kind_of(container), container->name);
    return false;
}

static bool can_give_to_pond(const sp_call *call, const sp_value *from) {
    const sp_container_record *container =
        from->given ? sp_container_of(call->scene, from->index) : NULL;
    const sp_material_type *type = container ? container->material_type : NULL;
    if (!type || type == sp_material_type_named("WATER"))
        return true;
    sp_reject(call, from, SP_CODE_WRONG_OBJECT, "'%s' holds %s, and a pond takes only water",
              container->name, type->keyword);
    return false;
}

bool sp_can_transfer(const sp_call *call, const sp_value *from, const sp_value *into) {
    if (is_pond(call, from))
        return can_take_from_pond(call, into);
    return sp_can_give(call, from) &&
           (is_pond(call, into) ? can_give_to_pond(call, from) : sp_can_take(call, into));
}
