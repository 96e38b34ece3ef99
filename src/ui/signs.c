// A sign's place depends on the nodes, the roads and the view, and never on the traffic. Where
// signs cannot keep clear of each other, the longer queue's is shown.
#include "ui/signs.h"

#include "base/spare.h"
#include "ui/clock.h"
#include "ui/names.h"

enum {
    MOST_SIGNS = 64,
    MOST_SEARCHES = 128, // later signs stand straight above their nodes
    LONG_QUEUE = 8,      // a queue is fully urgent from this length, unless another is longer
    LEAST_BOTTLENECK = 4,
};

static const float padding = 7, name_height = 20, widest_name = 170, cell_size = 8,
                   widest_reach = 48;
static const float bottleneck_share = 0.7F; // of the longest queue
static const sp_color calm = SP_RGBA(0xE9EDF2U, 255), urgent = SP_RGBA(0xE0181EU, 255);

static sp_spare spare_signs, spare_map;

// Which cells of the picture a road or a node is in: where the vehicles will be.
typedef struct traffic_map {
    int columns, rows;
    SP_ARRAY(bool) used;
} traffic_map;

typedef struct sign_job {
    sp_canvas *canvas;
    const sp_overlay *overlay;
    const sp_label_rects *cards;
    traffic_map traffic;
    sp_signs signs;
} sign_job;

static bool project(const sign_job *job, sp_vec3 point, sp_point *at) {
    const sp_render_params *params = job->overlay->params;
    double x = 0;
    double y = 0;
    const bool seen = sp_view_project(&params->view, params->size, point, &x, &y);
    *at = (sp_point){(float)x / job->canvas->scale, (float)y / job->canvas->scale};
    return seen;
}

static bool *cell_at(const traffic_map *map, float x, float y) {
    const float column = floorf(x / cell_size);
    const float row = floorf(y / cell_size);
    return column >= 0 && column < (float)map->columns && row >= 0 && row < (float)map->rows
               ? &map->used.items[(int)row * map->columns + (int)column]
               : NULL;
}

// Marks the cells within `reach` of a point.
static void mark_spot(const traffic_map *map, sp_point at, float reach) {
    const int cells = (int)(reach / cell_size);
    for (int row = -cells; row <= cells; row++)
        for (int column = -cells; column <= cells; column++) {
            bool *cell =
                cell_at(map, at.x + (float)column * cell_size, at.y + (float)row * cell_size);
            if (cell)
                *cell = true;
        }
}

// Moves `point` toward `other` until it is in front of the eye. False if it never is.
static bool project_end(const sign_job *job, sp_vec3 *point, sp_vec3 other, sp_point *at) {
    for (int halving = 0; halving < 12; halving++, *point = sp_vec3_mix(*point, other, 0.5))
        if (project(job, *point, at))
            return true;
    return false;
}

// Marks a road from its point before `end`, with room for the vehicles on it.
static void mark_stretch(const sign_job *job, const sp_road *road, size_t end) {
    const sp_render_params *params = job->overlay->params;
    sp_vec3 one = sp_vec3_load(road->points[end - 1]);
    sp_vec3 other = sp_vec3_load(road->points[end]);
    sp_point from;
    sp_point to;
    if (!project_end(job, &one, other, &from) || !project_end(job, &other, one, &to))
        return;
    const double density =
        sp_view_pixels_per_metre(&params->view, params->size, sp_vec3_mix(one, other, 0.5));
    const float reach = (float)fmin(road->width / 2 * density / job->canvas->scale, widest_reach);
    const int steps =
        (int)fminf(hypotf(to.x - from.x, to.y - from.y) / fmaxf(reach, cell_size / 2), 1000) + 1;
    for (int i = 0; i <= steps; i++) {
        const float share = (float)i / (float)steps;
        mark_spot(&job->traffic,
                  (sp_point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share},
                  reach);
    }
}

static void map_traffic(sign_job *job) {
    const sp_frame *frame = job->overlay->frame;
    traffic_map *map = &job->traffic;
    map->columns = (int)(job->canvas->bounds.width / cell_size) + 1;
    map->rows = (int)(job->canvas->bounds.height / cell_size) + 1;
    sp_borrow_zeroed(&map->used, &spare_map, (size_t)map->columns * map->rows);
    for (const sp_road *road = frame->roads; road < frame->roads + frame->road_count; road++)
        for (size_t i = 1; i < road->point_count; i++)
            mark_stretch(job, road, i);
    sp_each(sign, &job->signs) {
        mark_spot(map, sign->foot, 2 * cell_size);
    }
}

static float traffic_under(const traffic_map *map, sp_rect rect) {
    float cells = 0;
    for (int row = -1; (float)(row - 1) * cell_size <= rect.height; row++)
        for (int column = -1; (float)(column - 1) * cell_size <= rect.width; column++) {
            const bool *cell =
                cell_at(map, rect.x + (float)column * cell_size, rect.y + (float)row * cell_size);
            cells += cell && *cell ? 1 : 0;
        }
    return cells;
}

static float shared_area(sp_rect a, sp_rect b) {
    return fmaxf(fminf(sp_right(a), sp_right(b)) - fmaxf(a.x, b.x), 0) *
           fmaxf(fminf(sp_bottom(a), sp_bottom(b)) - fmaxf(a.y, b.y), 0);
}

// The box around the post from a foot to a plot.
static sp_rect post_of(sp_point foot, sp_rect plot) {
    const sp_rect base = sp_centred(foot, 12, 12);
    return sp_enclosing(base, sp_kept_inside(base, plot));
}

// In cells of road covered. To cover a card, or to cross an earlier sign or its post, is much
// worse.
static float cost_of(const sign_job *job, const sp_sign *sign, sp_rect plot) {
    const sp_rect post = post_of(sign->foot, plot);
    float covered = 0;
    for (size_t i = 0; i < job->cards->count; i++)
        covered += 10 * shared_area(job->cards->rects[i], sp_inset(plot, -2, -2));
    for (const sp_sign *other = job->signs.items; other < sign; other++) {
        const sp_rect other_post = post_of(other->foot, other->plot);
        covered += shared_area(other->plot, sp_inset(plot, -2, -2)) +
                   shared_area(other->plot, post) + shared_area(other_post, plot) +
                   shared_area(other_post, post) / 2;
    }
    return covered / 8 + traffic_under(&job->traffic, plot);
}

static sp_text waiting_text(size_t count) {
    return sp_print("%s waiting", sp_number((double)count).text);
}

// The name, over the count if any wait.
static sp_point size_of(sp_canvas *canvas, const char *name, size_t waiting, bool bottleneck) {
    const sp_face face = bottleneck ? SP_FACE_LARGE : SP_FACE_STRONG;
    const float name_width = fminf(sp_text_width(canvas, SP_FACE_STRONG, name), widest_name);
    if (waiting == 0)
        return (sp_point){ceilf(name_width) + 2 * padding, name_height};
    const float width = fmaxf(name_width, sp_text_width(canvas, face, waiting_text(waiting).text));
    return (sp_point){ceilf(width) + 2 * padding,
                      name_height + sp_face_height(face) + (bottleneck ? 7 : 3)};
}

// A rectangle of this size on one side of a point, with its edge or its corner there.
static sp_rect beside(sp_point point, sp_point side, sp_point size) {
    return (sp_rect){roundf(point.x + (side.x - 1) * size.x / 2),
                     roundf(point.y + (side.y - 1) * size.y / 2), size.x, size.y};
}

// Tries the nearest places first, and above before beside and below.
static void choose_plot(const sign_job *job, sp_sign *sign, bool search) {
    static const sp_point sides[] = {{0, -1}, {-1, -1}, {1, -1}, {-1, 0},
                                     {1, 0},  {0, 1},   {-1, 1}, {1, 1}};
    static const float distances[] = {20, 44, 76};
    const bool station = sign->node->kind != SP_STATION_NONE;
    const sp_point size = size_of(job->canvas, sign->node->name, station ? 88 : 0, true);
    const size_t count = SP_COUNT_OF(sides);
    float least = INFINITY;
    for (size_t i = 0; i < (search ? count * SP_COUNT_OF(distances) : 1); i++) {
        const sp_point side = sides[i % count];
        const float out = distances[i / count] / hypotf(side.x, side.y);
        const sp_point at = {sign->foot.x + side.x * out, sign->foot.y + side.y * out};
        const sp_rect wanted = beside(at, side, size);
        const sp_rect plot = sp_kept_inside(wanted, job->overlay->area);
        const float moved = hypotf(plot.x - wanted.x, plot.y - wanted.y);
        const float cost = search ? cost_of(job, sign, plot) + moved + 0.5F * (float)i : 0;
        if (cost < least) {
            least = cost;
            sign->side = side;
            sign->plot = plot;
        }
    }
}

// A sign grows from the side of its plot that is nearest its foot.
static void size_sign(const sign_job *job, sp_sign *sign, size_t longest) {
    const size_t waiting = sign->node->waiting;
    const sp_point middle = sp_middle(sign->plot);
    const sp_point root = {middle.x - sign->side.x * sign->plot.width / 2,
                           middle.y - sign->side.y * sign->plot.height / 2};
    sign->urgency = (float)waiting / (float)MAX(longest, LONG_QUEUE);
    sign->bottleneck =
        waiting >= LEAST_BOTTLENECK && (float)waiting >= bottleneck_share * (float)longest;
    const sp_point size = size_of(job->canvas, sign->node->name, waiting, sign->bottleneck);
    sign->rect = sp_kept_inside(beside(root, sign->side, size), job->overlay->area);
}

static void list_signs(sign_job *job, bool stations) {
    const sp_frame *frame = job->overlay->frame;
    for (size_t i = 0; i < frame->node_count; i++) {
        const sp_node *node = &frame->nodes[i];
        sp_point foot;
        if (node->placed && (node->kind != SP_STATION_NONE) == stations &&
            project(job, sp_vec3_load(node->sign), &foot) && sp_contains(job->overlay->area, foot))
            *sp_push(&job->signs) = (sp_sign){.node = node, .foot = foot};
    }
}

static int compare_urgency(const void *one, const void *other) {
    const sp_node *a = ((const sp_sign *)one)->node;
    const sp_node *b = ((const sp_sign *)other)->node;
    if (a->waiting != b->waiting)
        return a->waiting > b->waiting ? -1 : 1;
    if ((a->kind == SP_STATION_NONE) != (b->kind == SP_STATION_NONE))
        return a->kind == SP_STATION_NONE ? 1 : -1;
    return (a > b) - (a < b);
}

static void keep_shown(sp_signs *signs, sp_label_rects *placed) {
    uint32_t kept = 0;
    sp_sort(signs->items, signs->count, sizeof(sp_sign), compare_urgency);
    sp_each(sign, signs) {
        const sp_label_subject subject = {SP_NO_ID, sign->node->waiting, sign->node->name};
        if (kept < MOST_SIGNS && !sp_label_rects_hit(placed, sign->rect) &&
            sp_label_rects_add(placed, sign->rect, subject))
            signs->items[kept++] = *sign;
    }
    signs->count = kept;
}

sp_signs sp_signs_place(sp_canvas *canvas, const sp_overlay *overlay, sp_label_rects *placed) {
    sign_job job = {.canvas = canvas, .overlay = overlay, .cards = placed};
    sp_borrow(&job.signs, &spare_signs);
    list_signs(&job, true);
    list_signs(&job, false);
    if (job.signs.count == 0)
        return job.signs;
    size_t longest = 0;
    for (size_t i = 0; i < overlay->frame->node_count; i++)
        longest = MAX(longest, overlay->frame->nodes[i].waiting);
    map_traffic(&job);
    sp_each(sign, &job.signs) {
        choose_plot(&job, sign, sign - job.signs.items < MOST_SEARCHES);
        size_sign(&job, sign, longest);
    }
    sp_give_back(&job.traffic.used, &spare_map);
    keep_shown(&job.signs, placed);
    return job.signs;
}

void sp_signs_release(sp_signs *signs) {
    sp_give_back(signs, &spare_signs);
}

static sp_color mixed(sp_color from, sp_color to, float share) {
    sp_color color = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        const float channel =
            (float)(from >> shift & 0xFFU) * (1 - share) + (float)(to >> shift & 0xFFU) * share;
        color |= (sp_color)lroundf(channel) << shift;
    }
    return color;
}

// From white through amber to red.
static sp_color color_of(const sp_sign *sign) {
    const float amber_at = 0.4F;
    if (sign->urgency < amber_at)
        return mixed(calm, SP_COLOR_ACCENT, sign->urgency / amber_at);
    return mixed(SP_COLOR_ACCENT, urgent, fminf((sign->urgency - amber_at) / amber_at, 1));
}

static void draw_sign(sp_canvas *canvas, const sp_sign *sign) {
    const sp_color color = color_of(sign);
    sp_rect rest = sign->rect;
    if (sign->bottleneck)
        sp_draw_fill(canvas, sp_inset(rest, -2, -2), 6, color);
    sp_draw_fill(canvas, rest, 4, SP_COLOR_PANEL);
    sp_draw_name(canvas, sp_inset(sp_cut_top(&rest, name_height), padding, 0),
                 SP_PEN(STRONG, TEXT, CENTRE), sign->node->name);
    if (sign->node->waiting == 0)
        return;
    const sp_face face = sign->bottleneck ? SP_FACE_LARGE : SP_FACE_STRONG;
    sp_draw_fill(canvas, rest, 4, color);
    sp_draw_text(canvas, rest, (sp_pen){face, sp_color_on(color), SP_ALIGN_CENTRE},
                 waiting_text(sign->node->waiting).text);
}

// A post whose foot is behind a card stops at the card's edge.
static sp_point end_of_post(const sp_sign *sign, const sp_label_rects *placed) {
    const sp_point top = sp_middle(sp_kept_inside(sp_centred(sign->foot, 0, 0), sign->rect));
    sp_point end = sign->foot;
    for (size_t i = 0; i < placed->count; i++)
        for (int step = 0; step < 32 && sp_contains(placed->rects[i], end); step++)
            end = (sp_point){end.x + (top.x - sign->foot.x) / 32,
                             end.y + (top.y - sign->foot.y) / 32};
    return end;
}

void sp_signs_draw_posts(const sp_canvas *canvas, const sp_signs *signs,
                         const sp_label_rects *placed) {
    sp_each(sign, signs) {
        const sp_color color = sign->bottleneck ? color_of(sign) : SP_COLOR_PANEL;
        const sp_point end = end_of_post(sign, placed);
        sp_draw_stem(canvas, sign->rect, end, sign->bottleneck ? 3 : 1.5F, color);
        sp_draw_disc(canvas, end, sign->bottleneck ? 3.5F : 2, color);
    }
}

void sp_signs_draw(sp_canvas *canvas, const sp_signs *signs) {
    sp_each(sign, signs) {
        draw_sign(canvas, sign);
    }
}
