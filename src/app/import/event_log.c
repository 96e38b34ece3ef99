#include "app/import/event_log.h"

uint32_t sp_name_list_find(const sp_name_list *list, sp_slice name) {
    return list->numbers ? sp_names_find(list->numbers, name) : SP_NOT_FOUND;
}

uint32_t sp_name_list_add(sp_name_list *list, sp_slice name) {
    const uint32_t known = sp_name_list_find(list, name);
    if (known != SP_NOT_FOUND)
        return known;
    if (!list->numbers)
        list->numbers = sp_names_create(false);
    const char *text = sp_arena_copy_text(&list->arena, name);
    sp_names_add(list->numbers, text, list->texts.count);
    *sp_push(&list->texts) = text;
    return list->texts.count - 1;
}

void sp_name_list_add_alias(sp_name_list *list, sp_slice alias, uint32_t number) {
    sp_names_add(list->numbers, sp_arena_copy_text(&list->arena, alias), number);
}

void sp_name_list_release(sp_name_list *list) {
    sp_dispose(&list->numbers, sp_names_destroy);
    sp_arena_release(&list->arena);
    sp_release(&list->texts);
    *list = (sp_name_list){0};
}

sp_event_log *sp_event_log_create(void) {
    sp_event_log *log = sp_new_zeroed(sp_event_log, 1);
    log->time_unit = 1;
    log->notes = g_ptr_array_new_with_free_func(free);
    return log;
}

void sp_event_log_destroy(sp_event_log *log) {
    sp_release(&log->rows);
    sp_release(&log->points);
    sp_release(&log->roads);
    sp_release(&log->roles);
    sp_release(&log->places);
    sp_release(&log->trails);
    free(log->crs);
    sp_name_list_release(&log->objects);
    sp_name_list_release(&log->events);
    sp_name_list_release(&log->place_names);
    g_ptr_array_unref(log->notes);
    free(log);
}

void sp_event_log_note(sp_event_log *log, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(log->notes, sp_format_list(format, arguments));
    va_end(arguments);
}

sp_log_place *sp_event_log_place(sp_event_log *log, uint32_t number, sp_file_line source) {
    if (number == log->places.count)
        *sp_push(&log->places) = (sp_log_place){.position = {.x = NAN}, .source = source};
    return &log->places.items[number];
}

static int earlier_row(const void *first, const void *second) {
    const sp_log_row *a = first;
    const sp_log_row *b = second;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static bool is_sorted(const sp_event_log *log) {
    for (uint32_t i = 1; i < log->rows.count; i++)
        if (log->rows.items[i].time < log->rows.items[i - 1].time)
            return false;
    return true;
}

void sp_event_log_sort(sp_event_log *log) {
    if (!is_sorted(log))
        qsort(log->rows.items, log->rows.count, sizeof(sp_log_row), earlier_row);
    sp_log_row **latest = sp_new_zeroed(sp_log_row *, log->objects.texts.count);
    sp_each(row, &log->rows) {
        sp_log_row *before = latest[row->object];
        latest[row->object] = row;
        row->next = SP_NOT_FOUND;
        if (!before)
            continue;
        before->next = (uint32_t)(row - log->rows.items);
        row->place = row->place == SP_NOT_FOUND ? before->place : row->place;
        row->point = row->point == SP_NOT_FOUND ? before->point : row->point;
    }
    free(latest);
}
