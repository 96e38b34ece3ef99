#include "scene/crs.h"

#include "scene/drape.h"
#include "trace/parser.h"

#define FAR_AWAY 10 // times the size of a survey

// `file` is NULL for a request that reads none.
static const sp_survey_answer *ask(const sp_call *call, const char *file,
                                   sp_survey_request *request) {
    sp_scene *scene = call->scene;
    request->in_feet = sp_parser_units(call->parser).length == SP_FOOT;
    sp_lock_release(&scene->lock);
    const sp_survey_answer *answer =
        sp_library_survey(scene->library, sp_call_folder(call), file, request);
    sp_lock_acquire(&scene->lock);
    return answer;
}

static void report_warnings(const sp_call *call, const sp_value *argument,
                            const sp_survey_answer *answer) {
    sp_each(warning, &answer->warnings) {
        sp_warn(call, argument, SP_CODE_BAD_FILE, "'%.*s' %s", SP_QUOTE(argument->text), *warning);
    }
}

// A grid about a file's first point matches no coordinates that another file has.
static void warn_of_local_grid(const sp_call *call, const sp_value *file,
                               sp_georeference georeference) {
    const sp_site_grid *grid = &call->scene->grid;
    if (georeference == SP_GEOGRAPHIC_CRS && !grid->crs && grid->file_without_crs)
        sp_warn(call, file, SP_CODE_BAD_FILE,
                "'%.*s' is in longitude and latitude, and '%.80s' names no grid, so the two do not "
                "line up; give the grid of '%.80s' first, as in CRS \"EPSG:32633\"",
                SP_QUOTE(file->text), grid->file_without_crs, grid->file_without_crs);
    else if (georeference == SP_NO_CRS && grid->is_local)
        sp_warn(call, file, SP_CODE_BAD_FILE,
                "'%.*s' names no grid, and is taken to be in metres about the first point of "
                "'%.80s'; if it is not, give its grid before both, as in CRS \"EPSG:32633\"",
                SP_QUOTE(file->text), grid->set_by);
}

static const sp_survey_answer *place(const sp_call *call, const sp_value *file, bool is_read,
                                     sp_survey_request *request) {
    sp_site_grid *grid = &call->scene->grid;
    const char *name = sp_intern(call->scene, file->text);
    request->crs = grid->crs;
    const sp_survey_answer *answer = ask(call, is_read ? name : NULL, request);
    if (answer->error)
        return answer;
    report_warnings(call, file, answer);
    warn_of_local_grid(call, file, answer->georeference);
    if (answer->georeference == SP_NO_CRS) {
        grid->file_without_crs = name;
        return answer;
    }
    if (!grid->crs) {
        grid->crs = answer->crs;
        grid->is_local = answer->georeference == SP_GEOGRAPHIC_CRS;
    }
    grid->set_by = grid->set_by ? grid->set_by : name;
    return answer;
}

const sp_survey_answer *sp_read_site_file(const sp_call *call, const sp_value *file,
                                          sp_survey_request request) {
    return place(call, file, true, &request);
}

const sp_survey_answer *sp_project_to_site(const sp_call *call, const sp_value *file,
                                           const char *crs, const sp_vec3 *points, uint32_t count) {
    sp_string text = {0};
    for (const sp_vec3 *point = points; point < points + count; point++)
        sp_string_append_format(&text, "%.17g %.17g %.17g ", point->x, point->y, point->z);
    const sp_survey_answer *answer =
        place(call, file, false,
              &(sp_survey_request){SP_PROJECT, .choice = crs, .coordinates = text.items});
    sp_release(&text);
    return answer;
}

void sp_check_near_survey(const sp_call *call, const sp_value *file, sp_vec3 low, sp_vec3 high) {
    const sp_terrain *terrain = sp_terrain_at(call->scene, call->scene->clock.now);
    if (!terrain || terrain->columns == 0)
        return;
    const sp_vec3 first = sp_vec3_load(terrain->origin);
    const sp_vec3 size = {terrain->columns * terrain->spacing[0], 0,
                          terrain->rows * terrain->spacing[1]};
    const double gap = sp_length_xz(
        sp_vec3_max(sp_vec3_max(sp_subtract(low, sp_add(first, size)), sp_subtract(first, high)),
                    (sp_vec3){0}));
    if (gap > FAR_AWAY * sp_length(size))
        sp_warn(call, file, SP_CODE_OUT_OF_REACH,
                "'%.*s' lies %.0f %s from the terrain; the two may differ in their grid or unit",
                SP_QUOTE(file->text), SP_LENGTH(sp_parser_units(call->parser), gap));
}

static void set_crs(sp_call *call) {
    sp_site_grid *grid = &call->scene->grid;
    const sp_value *name = &call->args[0];
    const sp_survey_answer *answer = ask(
        call, NULL, &(sp_survey_request){SP_CHECK_CRS, .crs = sp_intern(call->scene, name->text)});
    if (answer->error) {
        sp_reject(call, name, SP_CODE_BAD_ARGUMENT, "cannot use '%.*s': %s", SP_QUOTE(name->text),
                  answer->error);
    } else if (grid->set_by && strcmp(grid->crs, answer->crs) != 0) {
        sp_reject(call, name, SP_CODE_OUT_OF_ORDER,
                  "'%.80s' has been placed on another grid; write CRS before it", grid->set_by);
    } else {
        report_warnings(call, name, answer);
        grid->crs = answer->crs;
        grid->is_local = false;
    }
}

// clang-format off
static const sp_statement rows[] = {
    {"CRS", set_crs, 0,
     "The site's grid, such as \"EPSG:32633\". Files in another, or in longitude and latitude, are "
     "projected to it. Default: the first such file's own, or else metres about its first point.",
     {SP_VALUE("\"code\"", sp_bare_text)}},
};
// clang-format on

const sp_statement_group sp_crs_statements = SP_GROUP("Site grid", rows);
