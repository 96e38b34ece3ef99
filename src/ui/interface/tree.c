// The object tree: the objects at the playhead under their parents, or the matches of a search.
// Nodes come first, and what the effects describe, such as containers and water, last. Rows number
// the objects, then the nodes, then the description.
#include "siteplay/stations.h"
#include "ui/interface/panels.h"
#include "ui/names.h"

#include <string.h>

// Entry 0 is the root, and entry i is the frame's object i - 1. A link of 0 is none.
typedef struct tree_links {
    uint32_t child, sibling;
} tree_links;

static sp_id *find_open(const sp_tree *tree, sp_id id) {
    sp_each(open, &tree->open) {
        if (*open == id)
            return open;
    }
    return NULL;
}

static bool is_open(const sp_tree *tree, sp_id id) {
    return find_open(tree, id) != NULL;
}

static void set_open(sp_tree *tree, sp_id id, bool open) {
    sp_id *found = find_open(tree, id);
    if (open && !found)
        *sp_push(&tree->open) = id;
    else if (!open && found)
        *found = tree->open.items[--tree->open.count];
    tree->current = false;
}

static void add_rows(sp_tree *tree, const sp_frame *frame, const tree_links *all, uint32_t first,
                     int depth) {
    for (uint32_t i = first; i != 0; i = all[i].sibling) {
        *sp_push(&tree->rows) = (sp_tree_row){i - 1, depth, all[i].child != 0};
        if (all[i].child != 0 && is_open(tree, frame->objects[i - 1].id))
            add_rows(tree, frame, all, all[i].child, depth + 1);
    }
}

// Puts the objects that do, or do not, have a state or a label ahead of those linked already.
static void link_objects(tree_links *all, const sp_frame *frame, bool annotated) {
    for (uint32_t i = (uint32_t)frame->object_count; i > 0; i--) {
        const sp_object *object = &frame->objects[i - 1];
        if ((object->state >= 0 || *object->label) != annotated)
            continue;
        const sp_object *parent = sp_frame_object(frame, object->parent);
        tree_links *above = &all[parent ? parent - frame->objects + 1 : 0];
        all[i].sibling = above->child;
        above->child = i;
    }
}

// Objects with a state or a label, such as machines, come before scenery.
static void list_all(sp_tree *tree, const sp_frame *frame) {
    tree_links *all = sp_new_zeroed(tree_links, frame->object_count + 1);
    link_objects(all, frame, false);
    link_objects(all, frame, true);
    add_rows(tree, frame, all, all[0].child, 0);
    free(all);
}

static bool has(const sp_tree *tree, const char *text) {
    return text && *text && sp_text_contains_folded(text, tree->search.text);
}

static void list_matches(sp_tree *tree, const sp_frame *frame) {
    for (uint32_t i = 0; i < frame->object_count; i++) {
        const sp_object *object = &frame->objects[i];
        if (has(tree, object->name) || has(tree, object->class_name) || has(tree, object->label) ||
            (object->state >= 0 && has(tree, frame->states[object->state].name)))
            *sp_push(&tree->rows) = (sp_tree_row){.object = i};
    }
}

// What is on an object is shown in that object's inspector, so only a search lists it.
static void list_described(sp_tree *tree, const sp_frame *frame) {
    for (size_t i = 0; frame->description && i < frame->description->rows.count; i++) {
        const sp_row *row = &frame->description->rows.items[i];
        const sp_object *object = row->title ? sp_frame_object(frame, row->object) : NULL;
        if (!row->title || !row->name || (object && strcmp(object->name, row->name) == 0))
            continue;
        if (*tree->search.text ? has(tree, row->name) : !object)
            *sp_push(&tree->rows) =
                (sp_tree_row){.object = (uint32_t)(frame->object_count + frame->node_count + i)};
    }
}

static void list_nodes(sp_tree *tree, const sp_frame *frame) {
    for (size_t i = 0; i < frame->node_count; i++)
        if (has(tree, frame->nodes[i].name))
            *sp_push(&tree->rows) = (sp_tree_row){.object = (uint32_t)(frame->object_count + i)};
}

// A row that is not an object's: the name that it selects, and a word or two on what that is.
typedef struct named_row {
    const char *name;
    sp_text note;
} named_row;

static named_row named_in(const sp_frame *frame, const sp_tree_row *row) {
    const size_t number = row->object - frame->object_count;
    if (number < frame->node_count) {
        const sp_node *node = &frame->nodes[number];
        return (named_row){node->name, node->kind == SP_STATION_NONE
                                           ? sp_print("node")
                                           : sp_print("%zu waiting", node->waiting)};
    }
    const sp_row *described = &frame->description->rows.items[number - frame->node_count];
    SP_AUTOFREE char *title = sp_lower_case_text(described->title);
    return (named_row){described->name, sp_print("%s", title)};
}

static void select_row(sp_ui *ui, const sp_tree_row *row, sp_approach approach) {
    const sp_frame *frame = ui->shown.frame;
    if (row->object >= frame->object_count)
        sp_ui_select(ui, SP_NO_ID, named_in(frame, row).name, SP_APPROACH_NONE);
    else
        sp_ui_select(ui, frame->objects[row->object].id, NULL, approach);
    sp_ui_reveal_inspector(ui);
}

static void open_above(sp_tree *tree, const sp_frame *frame, const sp_object *object) {
    while ((object = sp_frame_object(frame, object->parent)))
        set_open(tree, object->id, true);
    tree->current = false;
}

static void update_rows(sp_tree *tree, const sp_frame *frame) {
    if (tree->current)
        return;
    tree->current = true;
    tree->rows.count = 0;
    list_nodes(tree, frame);
    (*tree->search.text ? list_matches : list_all)(tree, frame);
    list_described(tree, frame);
}

static void draw_row(sp_ui *ui, sp_rect rect, const sp_object *object) {
    const sp_state *state = object->state >= 0 ? &ui->shown.frame->states[object->state] : NULL;
    const char *kind = object->is_fluid ? "fluid" : object->is_part ? "part" : object->class_name;
    const char *note = state ? state->name : kind ? kind : "";
    if (state)
        sp_draw_disc(ui->canvas, sp_middle(sp_cut_right(&rect, 16)), 4, sp_color_of(state->color));
    const float width = fminf(sp_text_width(ui->canvas, SP_FACE_SMALL, note), rect.width / 2);
    sp_draw_name(ui->canvas, sp_inset(sp_cut_right(&rect, width + 8), 3, 0),
                 SP_PEN(SMALL, FAINT, RIGHT), note);
    sp_draw_name(ui->canvas, rect,
                 object->visible ? SP_PEN(BODY, TEXT, LEFT) : SP_PEN(BODY, FAINT, LEFT),
                 object->name);
}

static void run_named_row(sp_ui *ui, sp_rect rect, const sp_tree_row *row) {
    const named_row named = named_in(ui->shown.frame, row);
    const bool chosen = sp_same_text(named.name, ui->selection.name);
    if (sp_widget_row(ui, "described", row->object, rect, chosen).pressed)
        select_row(ui, row, SP_APPROACH_NONE);
    sp_toolkit_label(named.name, chosen);
    sp_rect inside = sp_inset(rect, 8, 0);
    sp_cut_left(&inside, ui->coarse ? 36 : 20);
    sp_draw_text(ui->canvas, sp_inset(sp_cut_right(&inside, 76), 3, 0), SP_PEN(SMALL, FAINT, RIGHT),
                 named.note.text);
    sp_draw_name(ui->canvas, inside, SP_PEN(BODY, TEXT, LEFT), named.name);
}

static void run_row(sp_ui *ui, sp_rect rect, const sp_tree_row *row) {
    sp_tree *tree = &ui->tree;
    const sp_object *object = &ui->shown.frame->objects[row->object];
    sp_rect inside = sp_inset(rect, 8, 0);
    sp_cut_left(&inside, 14 * (float)MIN(row->depth, 8));
    const sp_rect arrow = sp_cut_left(&inside, ui->coarse ? 36 : 20);
    if (row->has_children && sp_widget_mouse(ui, "arrow", object->id, arrow).clicked)
        set_open(tree, object->id, !is_open(tree, object->id));
    const sp_mouse mouse =
        sp_widget_row(ui, "row", object->id, rect, object == ui->selection.object);
    sp_toolkit_label(object->name, object == ui->selection.object);
    if (row->has_children)
        sp_draw_icon(ui->canvas, sp_middle(arrow),
                     is_open(tree, object->id) ? SP_ICON_OPEN : SP_ICON_CLOSED, SP_COLOR_SOFT);
    draw_row(ui, inside, object);
    if (mouse.pressed)
        select_row(ui, row, mouse.double_clicked ? SP_APPROACH_FOCUS : SP_APPROACH_NONE);
}

// Returns whether Enter was pressed.
static bool run_search(sp_ui *ui, sp_rect rect) {
    const sp_field before = ui->tree.search;
    const sp_edit edit =
        sp_widget_field(ui, "search", rect, "Name, class, label or state", &ui->tree.search);
    if (!*ui->tree.search.text)
        sp_draw_icon(ui->canvas, sp_middle(sp_cut_right(&rect, 30)), SP_ICON_SEARCH,
                     SP_COLOR_FAINT);
    ui->tree.current &= strcmp(before.text, ui->tree.search.text) == 0;
    return edit.entered;
}

void sp_tree_run(sp_ui *ui, sp_rect rect) {
    sp_tree *tree = &ui->tree;
    const sp_frame *frame = ui->shown.frame;
    const bool entered =
        run_search(ui, sp_inset(sp_cut_top(&rect, ui->coarse ? 36 : 28), SP_MARGIN, 0));
    const sp_object *fresh = ui->selection.id != tree->shown ? ui->selection.object : NULL;
    tree->shown = ui->selection.id;
    if (fresh)
        open_above(tree, frame, fresh);
    update_rows(tree, frame);
    if (tree->rows.count == 0) {
        sp_widget_explain(ui, rect,
                          *tree->search.text ? "Nothing matches at this time."
                                             : "There are no objects at this time.");
        return;
    }
    if (entered)
        select_row(ui, tree->rows.items, SP_APPROACH_IF_UNSEEN);
    const sp_list list = sp_widget_begin_list(ui, "tree", sp_inset(rect, 0, 6), tree->rows.count,
                                              sp_widget_size(ui, SP_ROW));
    for (size_t i = 0; fresh && i < tree->rows.count; i++)
        if (tree->rows.items[i].object == (size_t)(fresh - frame->objects))
            sp_list_reveal(ui, &list, i);
    for (size_t i = list.first; i < list.end; i++)
        (tree->rows.items[i].object >= frame->object_count ? run_named_row : run_row)(
            ui, sp_list_row(&list, i), &tree->rows.items[i]);
    sp_widget_end_list();
}
