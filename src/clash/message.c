#include "clash/message.h"

#include "engine/clashes.h"
#include "scene/clock.h"
#include "trace/parser.h"

static void append_length(sp_string *text, sp_units units, double metres) {
    sp_string_append_format(text, "%.10g %s", round(metres / units.length * 100) / 100,
                            sp_length_name(units));
}

// Names an object, and the part or the attached object that is nearest.
static void append_subject(sp_string *text, const sp_entity *subject, const sp_contact *contact,
                           int side) {
    const sp_object_node part = contact->parts[side];
    sp_string_append_format(text, "'%s'", subject->name);
    const sp_details *details = part.object->details;
    if (part.object != subject && part.node > 0 && details && details->has_erected_parts)
        sp_string_append_format(text, " (with '%s:%s')", part.object->name,
                                contact->trees[side]->model->parts[part.node].name);
    else if (part.object != subject)
        sp_string_append_format(text, " (with '%s')", part.object->name);
    else if (part.node > 0)
        sp_string_append_format(text, " (part '%s')",
                                contact->trees[side]->model->parts[part.node].name);
}

static void append_load(sp_string *text, const sp_entity *load, const sp_entity *carrier) {
    sp_string_append_format(text, "'%s', the load of '%s',", load->name, carrier->name);
}

static void describe_clearance(sp_string *text, sp_units units, const sp_contact *contact) {
    sp_string_append(text, "CLEARANCE: ");
    append_subject(text, contact->subjects[0], contact, 0);
    sp_string_append(text, " comes within ");
    append_length(text, units, contact->breach.least.distance);
    sp_string_append(text, " of ");
    append_subject(text, contact->subjects[1], contact, 1);
    sp_string_append(text, ", and must keep ");
    append_length(text, units, contact->distance);
}

static void describe_keepout(sp_string *text, sp_units units, const sp_contact *contact) {
    sp_string_append_format(text, "KEEPOUT: '%s' is within ", contact->subjects[0]->name);
    append_length(text, units, contact->breach.least.distance);
    sp_string_append(text, ", in plan, of ");
    append_load(text, contact->load ? contact->load : contact->parts[1].object,
                contact->subjects[1]);
    sp_string_append(text, " and must keep ");
    append_length(text, units, contact->distance);
}

static void describe_passing(sp_string *text, sp_units units, const sp_contact *contact) {
    if (contact->load)
        append_load(text, contact->load, contact->crane);
    else
        append_subject(text, contact->crane, contact, 0);
    sp_string_append(text, " passes through ");
    append_subject(text, contact->parts[1].object, contact, 1);
    sp_string_append(text, ", a distance of ");
    append_length(text, units, 0);
}

// The objects that a user would look at.
static void choose_objects(const sp_contact *contact, sp_id objects[2]) {
    const bool by_rule = contact->code == SP_CODE_CLEARANCE;
    for (int side = 0; side < 2; side++)
        objects[side] = by_rule ? contact->subjects[side]->id : contact->parts[side].object->id;
    if (contact->code == SP_CODE_KEEPOUT)
        objects[0] = contact->subjects[0]->id;
}

void sp_report_clash(sp_trace *trace, const sp_scene *scene, const sp_contact *nearest,
                     uint32_t source) {
    const sp_units units = sp_parser_units(scene->parser);
    sp_string text = {0};
    if (nearest->code == SP_CODE_CLEARANCE)
        describe_clearance(&text, units, nearest);
    else if (nearest->code == SP_CODE_KEEPOUT)
        describe_keepout(&text, units, nearest);
    else
        describe_passing(&text, units, nearest);
    const sp_breach *breach = &nearest->breach;
    sp_clash clash = {.code = nearest->code,
                      .time = sp_trace_time(&scene->clock, breach->time),
                      .distance = breach->least.distance,
                      .source = sp_trace_source(trace, source),
                      .text = sp_string_text(&text)};
    choose_objects(nearest, clash.objects);
    for (int side = 0; side < 2; side++)
        sp_vec3_store(clash.points[side], breach->least.points[side]);
    sp_trace_add_clash(trace, &clash);
    sp_release(&text);
}
