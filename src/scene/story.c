// Labels, statistics, captions and states: the annotations that explain the operation.
#include "scene/crs.h"
#include "scene/layout.h"
#include "scene/references.h"
#include "scene/statements.h"
#include "trace/colors.h"

#include <limits.h>

static const char *text_of(const sp_call *call, int argument) {
    return sp_intern(call->scene, call->args[argument].text);
}

static void label(sp_call *call) {
    sp_set(call->scene, call->scene->current.subject, SP_LABEL)->text = text_of(call, 1);
}

static sp_change *new_object_stat(const sp_call *call) {
    sp_details *details = sp_details_of(call->scene->current.subject);
    const char *name = text_of(call, 1);
    uint32_t number = 0;
    while (number < details->stats.count && details->stats.items[number].name != name)
        number++;
    if (number == details->stats.count)
        *sp_push(&details->stats) = (sp_series){.name = name};
    return sp_change_now(&details->stats.items[number].changes, call->scene->clock.now);
}

static void object_number(sp_call *call) {
    new_object_stat(call)->number = call->args[2].number;
}

static void object_text(sp_call *call) {
    new_object_stat(call)->text = text_of(call, 2);
}

// A bare word that starts like a number and is not one, such as 1,5 or nan, is an error.
static bool read_stat_text(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    (void)type;
    const bool refused = cursor->failure.refused && cursor->failure.at == cursor->at;
    return !refused && sp_any_text.read(cursor, &sp_any_text, value);
}

static void stat(sp_call *call) {
    sp_story *story = &call->scene->story;
    uint32_t number = sp_names_find(story->stat_names, call->args[0].text);
    if (number == SP_NOT_FOUND) {
        number = story->stats.count;
        *sp_push(&story->stats) = (sp_series){.name = text_of(call, 0)};
        sp_names_add(story->stat_names, sp_last(&story->stats)->name, number);
    }
    sp_changes *changes = &story->stats.items[number].changes;
    const double now = call->scene->clock.now;
    const char *unit = call->args[2].given ? text_of(call, 2) : sp_text_at(changes, now);
    *sp_change_now(changes, now) =
        (sp_change){.time = now, .number = call->args[1].number, .text = unit};
}

static void mark(sp_call *call) {
    sp_scene *scene = call->scene;
    *sp_push(&scene->story.marks) = (sp_change){.time = scene->clock.now, .text = text_of(call, 0)};
    sp_clock_note_busy(&scene->clock, scene->clock.now);
}

static void caption(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_change_now(&scene->story.captions, scene->clock.now)->text = text_of(call, 0);
    sp_clock_note_busy(&scene->clock, scene->clock.now);
}

static void add_plan(sp_scene *scene, const sp_image *image, sp_vec3 low, sp_vec3 high) {
    sp_dated_plan dated = {.time = scene->clock.now, .plan.image = image};
    sp_vec3_store(dated.plan.low, low);
    sp_vec3_store(dated.plan.high, high);
    *sp_push(&scene->story.plans) = dated;
}

static void site_plan(sp_call *call) {
    sp_scene *scene = call->scene;
    const sp_vec3 low = sp_vec3_min(call->args[1].vector, call->args[2].vector);
    const sp_vec3 high = sp_vec3_max(call->args[1].vector, call->args[2].vector);
    if (low.x == high.x || low.z == high.z) {
        sp_reject(
            call, &call->args[2], SP_CODE_BAD_ARGUMENT,
            "expected opposite corners on the ground, with a length and a width between them");
        return;
    }
    sp_text_list warnings = {0};
    add_plan(scene,
             sp_library_image(scene->library, sp_call_folder(call), text_of(call, 0), &warnings),
             low, high);
    sp_warn_of_file(call, &call->args[0], &warnings);
    sp_layout_box(scene, low, high);
}

// Adds to the first view the pixels that show, the first of them in each block.
static void lay_out_plan(sp_scene *scene, const sp_survey_answer *plan) {
    enum { BLOCKS = 32 };
    const sp_raster_layout *raster = &plan->raster;
    const sp_terrain *terrain = scene->see_ground(scene);
    bool is_added[BLOCKS][BLOCKS] = {0};
    const uint8_t *pixel = plan->image.pixels;
    for (int row = 0; row < raster->rows; row++)
        for (int column = 0; column < raster->columns; column++, pixel += 4) {
            bool *block =
                pixel[3] ? &is_added[row * BLOCKS / raster->rows][column * BLOCKS / raster->columns]
                         : NULL;
            if (!block || *block)
                continue;
            *block = true;
            const double x = raster->first.x + column * raster->spacing[0];
            const double z = raster->first.z + row * raster->spacing[1];
            sp_layout_point(scene, (sp_vec3){x, sp_terrain_height(terrain, x, z), z});
        }
}

static void georeferenced_plan(sp_call *call) {
    sp_scene *scene = call->scene;
    const sp_value *file = &call->args[0];
    const sp_survey_answer *plan =
        sp_read_site_file(call, file, (sp_survey_request){.job = SP_READ_PLAN});
    if (!plan->image.pixels) {
        sp_warn(call, file, SP_CODE_BAD_FILE, "cannot load '%.*s': %s; no plan is drawn",
                SP_QUOTE(file->text), plan->error ? plan->error : "it has no image");
        return;
    }
    sp_vec3 low;
    sp_vec3 high;
    sp_bound_raster(&plan->raster, &low, &high);
    sp_check_near_survey(call, file, low, high);
    add_plan(scene, &plan->image, low, high);
    lay_out_plan(scene, plan);
}

enum { CHOSEN = 10, SPREAD = 64 }; // counts of colours: picked by hand, and kept far apart
enum { LEVELS = 10, CANDIDATES = LEVELS * LEVELS * LEVELS, DARKEST = 90, LIGHTEST = 225 };

static const uint32_t chosen[CHOSEN] = {0x3D9BE9, 0xF2A93B, 0x4DBD74, 0xA884E0, 0x35C4C0,
                                        0xE879B0, 0xC9C94A, 0xB08968, 0x8FA0B3, 0xE5604D};

static int component(uint32_t rgb, int number) {
    return (int)(rgb >> (16 - 8 * number) & 255);
}

// The squared distance, weighted roughly as the eye weighs red, green and blue.
static int color_distance(uint32_t a, uint32_t b) {
    static const int weights[] = {3, 4, 2};
    int sum = 0;
    for (int i = 0; i < 3; i++)
        sum +=
            weights[i] * (component(a, i) - component(b, i)) * (component(a, i) - component(b, i));
    return sum;
}

static uint32_t candidate(uint32_t number) {
    const uint32_t steps =
        number / (LEVELS * LEVELS) << 16 | number / LEVELS % LEVELS << 8 | number % LEVELS;
    return 0x1E1E1E + 24 * steps;
}

// Each colour after the hand-picked colours is the candidate farthest from all earlier colours.
static uint32_t spread_color(uint32_t number) {
    int nearest[CANDIDATES]; // 0 for a candidate that would not show on a card, or passes for text
    for (uint32_t i = 0; i < CANDIDATES; i++) {
        const uint32_t rgb = candidate(i);
        const int luma = (3 * component(rgb, 0) + 6 * component(rgb, 1) + component(rgb, 2)) / 10;
        nearest[i] = luma >= DARKEST && luma <= LIGHTEST ? INT_MAX : 0;
    }
    uint32_t farthest = 0;
    for (uint32_t earlier = 0; earlier < number; earlier++) {
        const uint32_t taken = earlier < CHOSEN ? chosen[earlier] : candidate(farthest);
        farthest = 0;
        for (uint32_t i = 0; i < CANDIDATES; i++) {
            const int distance = color_distance(candidate(i), taken);
            nearest[i] = distance < nearest[i] ? distance : nearest[i];
            farthest = nearest[i] > nearest[farthest] ? i : farthest;
        }
    }
    return candidate(farthest);
}

// Multiplying by an odd number visits each of 2²¹ light colours before any comes again.
static uint32_t scattered_color(uint32_t number) {
    const uint32_t bits = number * 0x13C6EFU;
    return 0x606060 + ((bits >> 14 & 127) << 16 | (bits >> 7 & 127) << 8 | (bits & 127));
}

// A state's colour before any STATECOLOR, as 0xRRGGBB. States are numbered as they first appear.
static uint32_t default_state_color(uint32_t number) {
    return number < CHOSEN   ? chosen[number]
           : number < SPREAD ? spread_color(number)
                             : scattered_color(number);
}

static uint32_t add_state(sp_scene *scene, sp_slice name, uint32_t color) {
    sp_story *story = &scene->story;
    sp_state_kind *state = sp_push(&story->states);
    *state = (sp_state_kind){.first_used = scene->clock.now, .name = sp_intern(scene, name)};
    sp_change_color(&state->color, state->first_used, sp_color_of(color));
    sp_names_add(story->state_names, state->name, story->states.count - 1);
    return story->states.count - 1;
}

static uint32_t state_number(const sp_call *call, int argument) {
    const sp_story *story = &call->scene->story;
    const sp_slice name = call->args[argument].text;
    const uint32_t number = sp_names_find(story->state_names, name);
    return number != SP_NOT_FOUND
               ? number
               : add_state(call->scene, name, default_state_color(story->states.count));
}

// Starts (rate 1) or stops (rate 0) counting an entity's time in a state.
static void count_time(sp_details *details, uint32_t state, double now, double rate) {
    uint32_t number = 0;
    while (number < details->tallies.count && details->tallies.items[number].state != state)
        number++;
    if (number == details->tallies.count)
        *sp_push(&details->tallies) = (sp_tally){.state = state};
    sp_tally *tally = &details->tallies.items[number];
    const double total = tally->changes.count > 0 ? sp_tally_at(sp_last(&tally->changes), now) : 0;
    *sp_change_now(&tally->changes, now) = (sp_change){.time = now, .number = total, .slope = rate};
}

static void enter_state(sp_scene *scene, sp_entity *entity, uint32_t state) {
    const double now = scene->clock.now;
    const double old = sp_number_at(sp_setting_of(entity, SP_STATE), now, -1);
    if (old == state)
        return;
    if (old < 0)
        *sp_push(&scene->story.stated) = entity->id;
    else
        count_time(entity->details, (uint32_t)old, now, 0);
    count_time(sp_details_of(entity), state, now, 1);
    sp_set(scene, entity, SP_STATE)->number = state;
}

static void set_state(sp_call *call) {
    call->scene->current.subject->live->has_own_state = true;
    enter_state(call->scene, call->scene->current.subject, state_number(call, 1));
}

void sp_set_automatic_state(sp_scene *scene, sp_entity *entity, const char *name, uint32_t color) {
    if (entity->live->has_own_state)
        return;
    const uint32_t known = sp_names_find(scene->story.state_names, sp_slice_of(name));
    enter_state(scene, entity,
                known != SP_NOT_FOUND ? known : add_state(scene, sp_slice_of(name), color));
}

static void color_state(sp_call *call) {
    const uint32_t state = state_number(call, 0);
    sp_change_color(&call->scene->story.states.items[state].color, call->scene->clock.now,
                    call->args[1].vector);
}

static const sp_type stat_text = {.description = "a text", .read = read_stat_text};

#define OBJECT SP_VALUE("obj", sp_object_or_part)
#define NAME SP_VALUE("name", sp_name)
#define TEXT SP_VALUE("\"text\"", sp_any_text)

// clang-format off
static const sp_statement rows[] = {
    {"LABEL", label, 0, "Floats above the object. Empty text removes it.", {OBJECT, TEXT}},
    {"OBJECTSTAT", object_number, 0, "A number, shown when the object is selected.",
     {OBJECT, NAME, SP_VALUE("number", sp_any_number)}},
    {"OBJECTSTAT", object_text, 0, "A text, likewise.",
     {OBJECT, NAME, SP_VALUE("\"text\"", stat_text)}},
    {"STAT", stat, 0, "A series, shown as a value and a chart up to the playhead. It keeps its unit.",
     {NAME, SP_VALUE("number", sp_any_number), SP_OPTION("UNIT", "\"text\"", sp_any_text)}},
    {"STATE", set_state, 0,
     "What it is doing: a badge, a legend, a Gantt strip and time in each state.", {OBJECT, NAME}},
    {"STATECOLOR", color_state, 0, "The colour of a state.", {NAME, SP_VALUE("c", sp_color)}},
    {"MARK", mark, 0, "A bookmark on the timeline.", {TEXT}},
    {"CAPTION", caption, 0, "A line of text over the picture. Empty text removes it.", {TEXT}},
    {"SITEPLAN", site_plan, 0, "Drapes a drawing on the ground between two corners, its top to the north (-Z).",
     {SP_VALUE("image", sp_file), SP_VALUE("p", sp_point), SP_VALUE("q", sp_point)}},
    {"SITEPLAN", georeferenced_plan, 0,
     "Drapes a georeferenced image, or the lines of a drawing or a map, where they belong.",
     {SP_VALUE("file", sp_file)}},
};
// clang-format on

const sp_statement_group sp_story_statements = SP_GROUP("Telling the story", rows);
