// The statements that shape the ground and say what it is made of.
#include "scene/statements.h"
#include "assets/files.h"
#include "base/error.h"
#include "base/random.h"
#include "ground/ground.h"
#include "ground/lands.h"
#include "ground/route_fit.h"
#include "ground/shape_argument.h"
#include "scene/crs.h"
#include "scene/layout.h"
#include "scene/references.h"
#include "trace/parser.h"

#define USUAL_SLOPE 30.0 // degrees
#define USUAL_BENCH 10.0 // metres
#define USUAL_WIDTH 8.0  // metres of ground under a path that has no WIDTH
#define USUAL_RELIEF 0.1 // an image's height from black to white, as a share of its longer side

// The cache key of a terrain: all of its inputs. `routes` and `old` are NULL for a file.
static char *recipe_of(const sp_call *call, const sp_routes *routes, const sp_terrain *old) {
    sp_string recipe = {0};
    const char *crs = routes ? NULL : sp_site_crs(call->scene);
    sp_string_append_format(&recipe, "%s\n%s\n", sp_call_folder(call), crs ? crs : "");
    sp_call_write(call, &recipe);
    sp_string_append_format(&recipe, " %llu", (unsigned long long)(old ? old->digest : 0));
    for (uint32_t i = 0; routes && i < routes->count; i++) {
        const sp_route *route = &routes->items[i];
        const unsigned long long hash =
            sp_hash_bytes(0, route->line.points, route->line.count * sizeof(sp_vec3));
        sp_string_append_format(&recipe, " %llu %a %d", hash, route->width, route->is_road);
    }
    return recipe.items;
}

static void replace_ground(sp_scene *scene, const sp_terrain *terrain) {
    sp_reshape(scene, (sp_reshaping){.kind = SP_NEW_GROUND, .terrain = terrain});
    scene->ground->is_shaped = terrain != NULL;
}

static void level_terrain(sp_call *call) {
    replace_ground(call->scene, NULL);
}

// A draped path follows an existing terrain, so it is not a route to fit that terrain to.
static sp_routes routes_of(const sp_scene *scene, bool roads_only, bool is_on_terrain) {
    sp_routes routes = {0};
    sp_each(path, &scene->paths) {
        const double width = sp_number_at(&(*path)->width, scene->clock.now, 0);
        const double lanes = 2 * fabs(sp_number_at(&(*path)->offset, scene->clock.now, 0));
        const bool is_draped =
            sp_number_at(&(*path)->draped, scene->clock.now, SP_NOT_DRAPED) != SP_NOT_DRAPED;
        if ((*path)->name && (width > 0 || !roads_only) && !(is_draped && is_on_terrain))
            *sp_push(&routes) =
                (sp_route){(*path)->line, width > lanes ? width : lanes + USUAL_WIDTH, width > 0};
    }
    for (uint32_t i = 0; i < scene->lines.count && !roads_only; i++)
        *sp_push(&routes) = (sp_route){scene->lines.items[i]->shape, USUAL_WIDTH, false};
    return routes;
}

// NULL if the call is rejected. The lock is released meanwhile, which is safe because the points of
// a path never move and a terrain never changes.
static const sp_land *fit_routes(const sp_call *call, const sp_routes *routes,
                                 const sp_route_fit *works) {
    sp_scene *scene = call->scene;
    SP_AUTOFREE char *recipe = recipe_of(call, routes, works->old);
    const sp_land *known = sp_find_land(scene->ground, recipe);
    if (known || !sp_allow_heights(call, 0))
        return known;
    SP_AUTOFREE char *error = NULL;
    sp_land land;
    sp_lock_release(&scene->lock);
    const bool made = sp_fit_routes(routes, works, &land, &error);
    sp_lock_acquire(&scene->lock);
    if (!made)
        sp_reject(call, &call->args[0], SP_CODE_LIMIT, "cannot fit the paths: %s", error);
    return made ? sp_keep_land(scene, recipe, &land) : NULL;
}

// A FROMPATHS straight after another is a later stage of the same works, and replaces the earlier.
static bool replaces_last_fit(const sp_ground *ground) {
    return ground->fitted_after > 0 && ground->fitted_after == ground->reshapings.count;
}

static const sp_terrain *ground_to_fit(sp_scene *scene) {
    if (replaces_last_fit(scene->ground))
        return scene->ground->unfitted;
    return scene->ground->is_shaped ? sp_ground_now(scene) : NULL;
}

static void use_fit(sp_scene *scene, const sp_terrain *old, const sp_land *land) {
    if (!old || replaces_last_fit(scene->ground))
        replace_ground(scene, old ? old : land->terrain);
    for (int is_cut = 0; old && is_cut < 2; is_cut++)
        sp_reshape(scene, (sp_reshaping){
                              .kind = SP_TO_SHAPE,
                              .shape = sp_keep_shape(scene, sp_grid_shape(is_cut, land->terrain)),
                              .edit = is_cut ? SP_EDIT_CUT : SP_EDIT_FILL,
                              .cover = sp_cover_of(SP_COVER_GRADED, 0)});
    sp_layout_ground(scene, sp_ground_now(scene), land->low, land->high);
    scene->ground->unfitted = old;
    scene->ground->fitted_after = scene->ground->reshapings.count;
}

static void explain_no_routes(const sp_call *call, bool roads_only) {
    sp_routes draped = routes_of(call->scene, roads_only, false);
    if (draped.count > 0)
        sp_warn(call, &call->args[0], SP_CODE_OUT_OF_REACH,
                "nothing is cut or filled: the paths are draped, and lie on the terrain as it is");
    else
        sp_reject(call, &call->args[0], SP_CODE_OUT_OF_ORDER,
                  "FROMPATHS fits the paths before it, and there is none%s",
                  roads_only ? " with a WIDTH" : "");
    sp_release(&draped);
}

static void fit_terrain(sp_call *call) {
    enum { FROMPATHS, SLOPE, BENCH, LEVEL, CELL, ROADSONLY };
    const sp_value *args = call->args;
    sp_scene *scene = call->scene;
    const sp_route_fit works = {.slope = sp_number_or(&args[SLOPE], USUAL_SLOPE),
                                .bench = sp_number_or(&args[BENCH], USUAL_BENCH),
                                .level = sp_number_or(&args[LEVEL], NAN),
                                .cell = sp_number_or(&args[CELL], 0),
                                .old = ground_to_fit(scene),
                                .units = sp_parser_units(call->parser)};
    sp_routes routes = routes_of(scene, args[ROADSONLY].given, works.old != NULL);
    const sp_land *land = routes.count > 0 ? fit_routes(call, &routes, &works) : NULL;
    if (routes.count == 0) {
        explain_no_routes(call, args[ROADSONLY].given);
    } else if (land) {
        use_fit(scene, works.old, land);
        if (works.old && args[LEVEL].given)
            sp_warn(call, &args[LEVEL], SP_CODE_BAD_ARGUMENT,
                    "LEVEL is not used: the slopes run out to the terrain that is there; for level "
                    "ground, write TERRAIN NONE first");
    }
    sp_release(&routes);
}

enum { FILE_NAME, SIZE, SCALE, AT, LEVEL, CELL, UP, TURN, SMOOTH, SURFACE };

static sp_survey survey_of(const sp_call *call) {
    const sp_value *args = call->args;
    return (sp_survey){.at = args[AT].given ? args[AT].vector : (sp_vec3){0},
                       .scale = sp_number_or(&args[SCALE], 1),
                       .cell = sp_number_or(&args[CELL], 0),
                       .level = sp_number_or(&args[LEVEL], NAN),
                       .smooth = args[SMOOTH].given,
                       .units = sp_parser_units(call->parser)};
}

typedef enum outcome { MADE, UNREADABLE, UNUSABLE } outcome;

static outcome read_image(const sp_call *call, const char *file, sp_land *land, char **error) {
    const sp_value *args = call->args;
    sp_height_image image;
    if (!sp_library_heights(call->scene->library, sp_call_folder(call), file, &image, error))
        return UNREADABLE;
    const sp_vec3 usual = {image.width - 1, USUAL_RELIEF * (MAX(image.width, image.height) - 1),
                           image.height - 1};
    sp_survey survey = survey_of(call);
    survey.size =
        sp_times(args[SIZE].given ? args[SIZE].vector : usual, sp_number_or(&args[SCALE], 1));
    const bool made = sp_survey_image(&image, &survey, land, error);
    free(image.pixels);
    return made ? MADE : UNUSABLE;
}

// Only the model's shape is used, so a missing texture does not matter.
static outcome read_model(const sp_call *call, const char *file, sp_land *land, char **error) {
    const sp_value *args = call->args;
    sp_library *library = call->scene->library;
    const sp_fit fit = sp_fit_of(&args[SIZE], &args[SCALE], &args[UP], &args[TURN]);
    const sp_model *model = sp_library_model(library, sp_call_folder(call), file, &fit, NULL);
    if (sp_library_is_placeholder(library, model)) {
        sp_fail(error, "%s", sp_library_failure(library, model));
        return UNREADABLE;
    }
    const sp_survey survey = survey_of(call);
    return sp_survey_model(model, &survey, land, error) ? MADE : UNUSABLE;
}

typedef enum file_kind { IMAGE, MODEL, SURVEY } file_kind;

// A DXF file that is given a model's options is a model.
static file_kind kind_of_file(const sp_value *args, const char *file) {
    const bool is_fitted = args[SIZE].given || args[UP].given || args[TURN].given;
    if (sp_is_survey_name(file) && !(is_fitted && sp_file_is(file, ".dxf .xml")))
        return SURVEY;
    return sp_is_image_name(file) ? IMAGE : MODEL;
}

static bool options_suit(const sp_call *call, file_kind kind) {
    static const char *const kinds[] = {"an image", "a model", "a survey, at its own coordinates"};
    static const struct {
        int option;
        unsigned suits; // a bit for each file_kind
        const char *rule;
    } rules[] = {{UP, 1 << MODEL, "UP and TURN are for a model"},
                 {TURN, 1 << MODEL, "UP and TURN are for a model"},
                 {SMOOTH, 1 << IMAGE, "SMOOTH is for an image"},
                 {SIZE, 1 << IMAGE | 1 << MODEL, "SIZE is for an image or a model"},
                 {SURFACE, 1 << SURVEY, "SURFACE is for a LandXML or DXF survey"}};
    for (size_t i = 0; i < SP_COUNT_OF(rules); i++)
        if (call->args[rules[i].option].given && !(rules[i].suits >> kind & 1)) {
            sp_reject(call, &call->args[rules[i].option], SP_CODE_BAD_ARGUMENT,
                      "%s, and this is %s", rules[i].rule, kinds[kind]);
            return false;
        }
    return true;
}

static const sp_survey_answer *read_survey(const sp_call *call) {
    const sp_value *args = call->args;
    return sp_read_site_file(
        call, &args[FILE_NAME],
        (sp_survey_request){
            SP_READ_SURFACE,
            .choice = args[SURFACE].given ? sp_intern(call->scene, args[SURFACE].text) : NULL,
            .cell = sp_number_or(&args[CELL], 0) / sp_number_or(&args[SCALE], 1)});
}

// A raster has been resampled to its CELL already.
static outcome lay_survey(const sp_call *call, const sp_survey_answer *file, sp_land *land,
                          char **error) {
    if (file->error) {
        sp_fail(error, "%s", file->error);
        return UNREADABLE;
    }
    sp_survey survey = survey_of(call);
    survey.cell = file->heights.count > 0 ? 0 : survey.cell;
    return sp_survey_file(file, &survey, land, error) ? MADE : UNUSABLE;
}

// NULL if there is none. The lock is released while a file loads. Frames are built meanwhile, and
// never use the library.
static const sp_land *read_land(const sp_call *call, const char *file, file_kind kind) {
    sp_scene *scene = call->scene;
    const sp_value *name = &call->args[FILE_NAME];
    const sp_survey_answer *survey = kind == SURVEY ? read_survey(call) : NULL;
    SP_AUTOFREE char *recipe = recipe_of(call, NULL, NULL);
    const sp_land *known = sp_find_land(scene->ground, recipe);
    if (known || !sp_allow_heights(call, 0))
        return known;
    SP_AUTOFREE char *error = NULL;
    sp_land land;
    sp_lock_release(&scene->lock);
    const outcome result =
        survey ? lay_survey(call, survey, &land, &error)
               : (kind == IMAGE ? read_image : read_model)(call, file, &land, &error);
    sp_lock_acquire(&scene->lock);
    if (result == UNREADABLE)
        sp_warn(call, name, SP_CODE_BAD_FILE, "cannot load '%.*s': %s; the ground stays as it is",
                SP_QUOTE(name->text), error);
    else if (result == UNUSABLE)
        sp_reject(call, name, SP_CODE_LIMIT, "cannot use '%.*s': %s", SP_QUOTE(name->text), error);
    return result == MADE ? sp_keep_land(scene, recipe, &land) : NULL;
}

// Adds to the first view only what a survey covers of its box: a corridor, say. Each block of
// samples gives its first that is surveyed.
static void lay_out_survey(sp_scene *scene, const sp_terrain *terrain) {
    enum { BLOCKS = 48 };
    bool is_added[BLOCKS][BLOCKS] = {0};
    for (int row = 0; row < terrain->rows; row++)
        for (int column = 0; column < terrain->columns; column++) {
            const int at = row * terrain->columns + column;
            bool *block =
                &is_added[row * BLOCKS / terrain->rows][column * BLOCKS / terrain->columns];
            if (terrain->kinds[at] != SP_GROUND_SITE || *block)
                continue;
            *block = true;
            const sp_vec3 offset = {column * terrain->spacing[0], terrain->heights[at],
                                    row * terrain->spacing[1]};
            sp_layout_point(scene, sp_add(sp_vec3_load(terrain->origin), offset));
        }
}

static void load_terrain(sp_call *call) {
    const char *file = sp_intern(call->scene, call->args[FILE_NAME].text);
    const file_kind kind = kind_of_file(call->args, file);
    const sp_land *land = options_suit(call, kind) ? read_land(call, file, kind) : NULL;
    if (!land)
        return;
    replace_ground(call->scene, land->terrain);
    if (kind == SURVEY)
        lay_out_survey(call->scene, land->terrain);
    else
        sp_layout_ground(call->scene, land->terrain, land->low, land->high);
}

static void excavate(sp_call *call) {
    sp_scene *scene = call->scene;
    const sp_value *args = call->args;
    sp_ground_shape *shape =
        sp_make_shape(call, &(sp_shape_request){&args[0], &args[1], &args[2], .is_cut = true});
    if (!shape)
        return;
    if (sp_measure_work(shape, sp_ground_now(scene)).volume == 0)
        sp_warn(call, &args[0], SP_CODE_OUT_OF_REACH,
                "nothing is dug: its floor is above the ground, or falls between the heights");
    sp_layout_shape(scene, shape);
    sp_reshape(scene, (sp_reshaping){.kind = SP_TO_SHAPE,
                                     .shape = shape,
                                     .edit = SP_EDIT_CUT,
                                     .cover = sp_cover_of(SP_COVER_CUT, 0)});
    scene->ground->is_shaped |= sp_last(&scene->ground->reshapings)->before != sp_ground_now(scene);
}

// Handles SET PATH name DRAPE how, and likewise SET CLASS.
static void set_draping(const sp_call *call, sp_changes *draped) {
    const sp_value *how = &call->args[2];
    const sp_draping chosen = how->choice == 0 ? SP_DRAPED_UPRIGHT : SP_NOT_DRAPED;
    sp_change_now(draped, call->scene->clock.now)->number = how->given ? chosen : SP_DRAPED;
    call->scene->drapes = true;
    sp_ground_now(call->scene);
}

static void drape_path(sp_call *call) {
    set_draping(call, &call->scene->paths.items[call->args[0].index]->draped);
}

static void drape_class(sp_call *call) {
    set_draping(call, &call->scene->classes.items[call->args[0].index].draped);
}

// Of several changes at one instant, only the last is kept.
static void set_soil(sp_call *call) {
    enum { DENSITY, MOISTURE, GRAIN, POROSITY, PERMEABILITY, HUMIDITY };
    const sp_value *args = call->args;
    sp_ground *ground = call->scene->ground;
    const double now = call->scene->clock.now;
    const sp_soil old = *sp_last(&ground->soils);
    *(old.time == now ? sp_last(&ground->soils) : sp_push(&ground->soils)) =
        (sp_soil){.time = now,
                  .density = sp_number_or(&args[DENSITY], old.density),
                  .moisture = sp_number_or(&args[MOISTURE], old.moisture),
                  .grain = sp_number_or(&args[GRAIN], old.grain),
                  .porosity = sp_number_or(&args[POROSITY], old.porosity),
                  .permeability = sp_number_or(&args[PERMEABILITY], old.permeability),
                  .humidity = sp_number_or(&args[HUMIDITY], old.humidity)};
}

// A mistake after one of the other forms' words must not turn that word into a file's name.
static bool read_survey_name(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    const uint32_t start = cursor->at;
    if (sp_take_word(cursor, "FROMPATHS|NONE") < 0)
        return sp_file.read(cursor, type, value);
    cursor->at = start;
    return sp_expect(cursor, type->description);
}

static const sp_type survey_name = {.description = "a file name", .read = read_survey_name};
static const sp_type draping = {.description = "UPRIGHT|OFF", .read = sp_read_choice};

#define DRAPE SP_WORD("DRAPE"), SP_MAYBE("how", draping)
#define GRID_OPTIONS                                                                               \
    SP_OPTION("LEVEL", "y", sp_signed_length), SP_OPTION("CELL", "c", sp_positive_length)

// clang-format off
static const sp_statement rows[] = {
    {"TERRAIN", fit_terrain, 0,
     "Cuts and fills the ground to carry the paths so far, or only those with a WIDTH. Slopes (default "
     "30 degrees) with benches (10 m high; 0 for none) run out to the terrain that is there, or else to "
     "level ground at LEVEL.",
     {SP_WORD("FROMPATHS"), SP_OPTION("SLOPE", "deg", sp_side_slope), SP_OPTION("BENCH", "h", sp_length_or_zero),
      GRID_OPTIONS, SP_FLAG("ROADSONLY")}},
    {"TERRAIN", level_terrain, 0, "Level ground at height 0, as at the start.", {SP_WORD("NONE")}},
    {"TERRAIN", load_terrain, 0,
     "The ground from a survey (GeoTIFF, ASCII grid, XYZ, LandXML, DXF) at its own coordinates, from a "
     "model's top surface, or from a height image, where SIZE is (width, height of white, "
     "depth). AT places the model's origin or the image's middle. Beyond it the ground is at LEVEL.",
     {SP_VALUE("file", survey_name), SP_OPTION("SIZE", "v", sp_extents),
      SP_OPTION("SCALE", "s", sp_positive), SP_OPTION("AT", "p", sp_point), GRID_OPTIONS,
      SP_OPTION("UP", "axis", sp_up_axis), SP_OPTION("TURN", "deg", sp_angle), SP_FLAG("SMOOTH"),
      SP_OPTION("SURFACE", "name", sp_name)}},
    {"EXCAVATE", excavate, 0,
     "Digs a pit or a trench at once. The shape is its floor, which for a box is at the lower corner's "
     "height. Its sides rise at SLOPE (default 40 degrees) until they meet the ground.",
     {SP_VALUE("shape", sp_floor_shape), SP_OPTION("SLOPE", "deg", sp_side_slope),
      SP_OPTION("CELL", "c", sp_positive_length)}},
    {"SET", drape_path, 0,
     "The road lies on the ground, and its traffic follows that in height, pitch and roll.",
     {SP_NAMED("PATH", "name", sp_path_name), DRAPE}},
    {"SET", drape_class, 0,
     "Its objects stand on the ground wherever they are put or moved, unless they are attached.",
     {SP_NAMED("CLASS", "name", sp_class_name), DRAPE}},
    {"SOIL", set_soil, 0,
     "What the ground is made of from now on, and the humidity of the air. Options left out stay. "
     "Defaults: 1600 kg/m³, 0.05, 0.0001 m, 0.35, 0.00001 m/s and 0.4.",
     {SP_OPTION("DENSITY", "d", sp_positive), SP_OPTION("MOISTURE", "m", sp_fraction),
      SP_OPTION("GRAIN", "s", sp_positive_length), SP_OPTION("POROSITY", "p", sp_fraction),
      SP_OPTION("PERMEABILITY", "mPerSecond", sp_not_negative),
      SP_OPTION("HUMIDITY", "h", sp_fraction)}},
};
// clang-format on

const sp_statement_group sp_ground_statements = SP_GROUP("Ground", rows);
