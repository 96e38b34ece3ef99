// Projects the objects that have a label or a state into the picture.
#include "base/spare.h"
#include "render/magnify.h"
#include "ui/crowds.h"

// An object is settled if it has covered at most this many of its own lengths in this time: more
// than a queue that closes up does, and less than a loaded truck on a ramp.
static const double recent_seconds = 30, settled_lengths = 4;

static sp_spare spare_figures, spare_crowds;

typedef struct figure_job {
    const sp_canvas *canvas;
    const sp_overlay *overlay;
    sp_camera camera;
    sp_vec3 away; // the level direction that leads up the picture
} figure_job;

static double pixel_width_at(const sp_camera *camera, sp_vec3 point) {
    return sp_camera_pixel(camera, sp_dot(sp_subtract(point, camera->eye), camera->forward));
}

// A point behind the eye comes out far above the picture.
static sp_point project(const figure_job *job, sp_vec3 point) {
    const sp_camera *camera = &job->camera;
    const sp_vec3 offset = sp_subtract(point, camera->eye);
    const double pixel = pixel_width_at(camera, point);
    if (pixel <= 0)
        return (sp_point){0, -1e6F};
    const double x = camera->size.width / 2.0 + sp_dot(offset, camera->right) / pixel;
    const double y = camera->size.height / 2.0 - sp_dot(offset, camera->up) / pixel;
    return (sp_point){(float)x / job->canvas->scale, (float)y / job->canvas->scale};
}

// The top in the picture of the upright cylinder around an object, which turning does not change.
static float top_of(const figure_job *job, const sp_object *object, sp_vec3 origin, double growth) {
    const double half_height = object->top - object->centre[1];
    const double radius =
        sqrt(fmax(object->radius * object->radius - half_height * half_height, 0));
    const sp_vec3 lid = {object->centre[0], object->top, object->centre[2]};
    const sp_vec3 middle = sp_vec3_mix(origin, lid, growth);
    const sp_vec3 rim = sp_times(job->away, radius * growth);
    return fminf(project(job, sp_add(middle, rim)).y, project(job, sp_subtract(middle, rim)).y);
}

static sp_figure figure_of(const figure_job *job, const sp_object *object,
                           const sp_magnifier *magnifier) {
    const sp_size picture = job->camera.size;
    const sp_vec3 origin = sp_vec3_load(magnifier ? magnifier->anchor : object->centre);
    const double density = 1 / fmax(pixel_width_at(&job->camera, origin), 1e-9);
    const double growth = magnifier ? sp_magnification(magnifier, picture, density) : 1;
    const double pixels = 2 * object->radius * growth * density;
    const sp_point anchor =
        project(job, sp_vec3_mix(origin, sp_vec3_load(object->label_point), growth));
    return (sp_figure){.object = object,
                       .anchor = anchor,
                       .top = fminf(top_of(job, object, origin, growth), anchor.y),
                       .size = (float)pixels / job->canvas->scale,
                       .small = pixels < sp_readable_pixels(picture),
                       .tinted = magnifier && sp_takes_state_color(magnifier, picture, pixels)};
}

// The magnifier that each of the frame's objects is the anchor of, or NULL.
static void find_magnifiers(const sp_frame *frame, const sp_magnifier **found) {
    for (size_t i = 0; i < frame->magnifier_count; i++) {
        const sp_object *object = sp_frame_object(frame, frame->magnifiers[i].object);
        if (object)
            found[object - frame->objects] = &frame->magnifiers[i];
    }
}

static double height_of(const sp_instance *instance) {
    double height = instance->position[1];
    for (int i = 0; i < 3; i++)
        height += fmaxf(instance->axes[i][1] * instance->part->low[i],
                        instance->axes[i][1] * instance->part->high[i]);
    return height;
}

static int compare_figure(const void *id, const void *figure) {
    const sp_id wanted = *(const sp_id *)id;
    const sp_id found = ((const sp_figure *)figure)->object->id;
    return (wanted > found) - (wanted < found);
}

// Raises `top` over a part that stands far above its rest, such as a tipped bed. Only the part's
// height counts, so the working of a boom, which stays lower than that, shakes no badge.
static void clear_raised_parts(const figure_job *job, sp_figures *figures) {
    const sp_frame *frame = job->overlay->frame;
    sp_figure *figure = NULL;
    for (size_t i = 0; i < frame->instance_count && figures->all.count > 0; i++) {
        const sp_instance *instance = &frame->instances[i];
        if (i == 0 || instance->object != instance[-1].object)
            figure = bsearch(&instance->object, figures->all.items, figures->all.count,
                             sizeof *figure, compare_figure);
        if (!figure || figure->small)
            continue;
        const sp_object *object = figure->object;
        const double height = fmin(height_of(instance), object->top + object->radius);
        if (height > object->top)
            figure->top =
                fminf(figure->top,
                      project(job, (sp_vec3){object->centre[0], height, object->centre[2]}).y);
    }
}

static void add_motions(sp_figures *figures, const sp_overlay *overlay) {
    const size_t count = figures->all.count;
    static sp_spare spare;
    SP_ARRAY(sp_recent_motion) list;
    sp_recent_motion *motions = sp_borrow_zeroed(&list, &spare, count);
    for (size_t i = 0; i < count; i++)
        motions[i].object = figures->all.items[i].object->id;
    sp_trace_recent_motions(overlay->trace, overlay->frame->time, recent_seconds, motions, count);
    for (size_t i = 0; i < count; i++) {
        sp_figure *figure = &figures->all.items[i];
        figure->at_rest = motions[i].at_rest;
        figure->settled =
            motions[i].speed * recent_seconds <= settled_lengths * 2 * figure->object->radius;
    }
    sp_give_back(&list, &spare);
}

sp_figures sp_figures_of(const sp_canvas *canvas, const sp_overlay *overlay) {
    const sp_frame *frame = overlay->frame;
    const sp_camera camera = sp_camera_from(&overlay->params->view, overlay->params->size);
    const figure_job job = {canvas, overlay, camera, sp_cross((sp_vec3){0, 1, 0}, camera.right)};
    static sp_spare spare;
    SP_ARRAY(const sp_magnifier *) magnifiers;
    find_magnifiers(frame, sp_borrow_zeroed(&magnifiers, &spare, frame->object_count));
    sp_figures figures = {0};
    sp_borrow(&figures.all, &spare_figures);
    sp_borrow(&figures.crowds, &spare_crowds);
    for (size_t i = 0; i < frame->object_count; i++) {
        const sp_object *object = &frame->objects[i];
        const bool annotated = *object->label || object->state >= 0;
        if (!object->visible || (!annotated && object->id != overlay->params->selected))
            continue;
        figures.on_site += annotated;
        const sp_figure figure = figure_of(&job, object, magnifiers.items[i]);
        if (sp_contains(overlay->area, figure.anchor))
            *sp_push(&figures.all) = figure;
    }
    sp_give_back(&magnifiers, &spare);
    clear_raised_parts(&job, &figures);
    add_motions(&figures, overlay);
    sp_find_crowds(&figures);
    return figures;
}

void sp_figures_release(sp_figures *figures) {
    sp_give_back(&figures->all, &spare_figures);
    sp_give_back(&figures->crowds, &spare_crowds);
}
