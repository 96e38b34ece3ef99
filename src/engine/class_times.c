// The time in each state, summed over all the objects that a class has ever had.
#include "engine/inspect.h"
#include "engine/trace_state.h"

static sp_class_times *class_named(sp_class_times_list *list, sp_names *numbers, const char *name) {
    const uint32_t number = sp_names_find(numbers, sp_slice_of(name));
    if (number != SP_NOT_FOUND)
        return &list->items[number];
    sp_names_add(numbers, name, list->count);
    *sp_push(list) = (sp_class_times){.name = name};
    return sp_last(list);
}

// A state's name is one pointer throughout a trace.
static void add_time(sp_class_times *class, const char *state, double seconds) {
    sp_each(time, &class->times) {
        if (time->state == state) {
            time->seconds = sp_instant(time->seconds + seconds);
            return;
        }
    }
    *sp_push(&class->times) = (sp_time_in_state){state, seconds};
}

sp_class_times_list sp_trace_class_times(sp_trace *trace) {
    SP_LOCKED_SCENE(trace);
    const sp_clock *clock = &scene->clock;
    sp_class_times_list list = {0};
    sp_names *numbers = sp_names_create(false);
    sp_each(id, &scene->story.stated) {
        const sp_entity *entity = scene->entities.items[*id];
        const double end = fmin(entity->destroyed, clock->finished ? clock->end : clock->now);
        const sp_class *last = sp_class_at(scene, entity, end);
        sp_class_times *class = class_named(&list, numbers, last ? last->name : entity->name);
        class->objects++;
        sp_each(tally, &entity->details->tallies) {
            const sp_change *change = sp_change_at(&tally->changes, end);
            if (change)
                add_time(class, scene->story.states.items[tally->state].name,
                         sp_tally_at(change, end));
        }
    }
    sp_names_destroy(numbers);
    return list;
}
