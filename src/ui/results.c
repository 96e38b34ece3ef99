#include "ui/results.h"

#include "base/text.h"
#include "siteplay/stations.h"
#include "ui/clock.h"

// A value of the frame's description that a report has.
typedef struct reported_value {
    const char *key, *figure;
    bool is_share;
} reported_value;

// Each list ends with a NULL key.
static const reported_value of_a_station[] = {{"served", "served", false},
                                              {"meanWait", "mean wait", false},
                                              {"utilisation", "utilisation", true},
                                              {"waiting", "waiting at the end", false},
                                              {0}};
static const reported_value of_an_earthwork[] = {
    {"planned", "planned", false}, {"done", "done", false}, {0}};
static const reported_value of_material[] = {{"dug", "dug", false},
                                             {"supplied", "supplied", false},
                                             {"placed", "placed", false},
                                             {"removed", "removed", false},
                                             {0}};

void sp_results_add(sp_results *results, sp_section section, const char *subject,
                    const char *figure, sp_row_kind kind, double value) {
    *sp_push(results) = (sp_result){
        {section, sp_lasting_text(subject), sp_lasting_text(figure), sp_lasting_text(""), false},
        kind,
        kind == SP_ROW_DURATION && sp_is_negligible(value) ? 0 : value};
}

static void add_class(sp_results *results, const sp_class_times *class) {
    double total = 0;
    sp_each(time, &class->times) {
        total += time->seconds;
    }
    sp_results_add(results, SP_SECTION_OBJECTS, class->name, "", SP_ROW_NUMBER, class->objects);
    sp_each(time, &class->times) {
        sp_results_add(results, SP_SECTION_TIME_IN_STATE, class->name, time->state, SP_ROW_DURATION,
                       time->seconds);
        sp_results_add(results, SP_SECTION_SHARE_OF_TIME, class->name, time->state, SP_ROW_NUMBER,
                       total > 0 ? time->seconds / total : 0);
        sp_last(results)->name.is_share = true;
    }
}

static void add_classes(sp_results *results, sp_trace *trace) {
    sp_class_times_list classes = sp_trace_class_times(trace);
    sp_each(class, &classes) {
        add_class(results, class);
        sp_release(&class->times);
    }
    sp_release(&classes);
}

static void add_item(sp_results *results, sp_section section, const char *subject,
                     const sp_row *item, const reported_value *wanted) {
    for (; wanted->key; wanted++) {
        for (const sp_row *row = item + 1; row->kind != SP_ROW_END; row = sp_next_row(row)) {
            if (sp_same_text(row->name, wanted->key)) {
                sp_results_add(results, section, subject, wanted->figure, row->kind, row->value[0]);
                sp_last(results)->name.is_share = wanted->is_share;
            }
        }
    }
}

// The items are in the order of the frame's nodes. A junction has nothing to report.
static void add_stations(sp_results *results, const sp_row *group, const sp_node *node) {
    for (const sp_row *item = group + 1; item->kind != SP_ROW_END; item = sp_next_row(item), node++)
        if (node->kind != SP_STATION_NONE || node->served + node->serving > 0)
            add_item(results, SP_SECTION_STATIONS, item->name, item, of_a_station);
}

static void add_earthworks(sp_results *results, const sp_row *group) {
    for (const sp_row *item = group + 1; item->kind != SP_ROW_END; item = sp_next_row(item))
        add_item(results, SP_SECTION_EARTHWORKS, item->name, item, of_an_earthwork);
}

static void add_described(sp_results *results, const sp_frame *frame) {
    const sp_description *description = frame->description;
    for (uint32_t i = 0; i < description->rows.count;) {
        const sp_row *row = &description->rows.items[i];
        if (sp_same_text(row->name, "nodes"))
            add_stations(results, row, frame->nodes);
        else if (sp_same_text(row->name, "earthworks"))
            add_earthworks(results, row);
        else if (sp_same_text(row->name, "material"))
            add_item(results, SP_SECTION_MATERIAL, "", row, of_material);
        i += (uint32_t)(sp_next_row(row) - row);
    }
}

sp_results sp_results_of(sp_trace *trace, sp_player *player) {
    const sp_progress progress = sp_trace_progress(trace);
    const sp_frame *frame = sp_player_frame(player, progress.end, SP_WITH_DESCRIPTION);
    sp_results results = {0};
    sp_results_add(&results, SP_SECTION_RUN, "", "duration", SP_ROW_DURATION,
                   sp_time_since(progress.start, progress.end));
    add_classes(&results, trace);
    add_described(&results, frame);
    for (size_t i = 0; i < frame->stat_count; i++) {
        const sp_stat *stat = &frame->stats[i];
        sp_results_add(&results, SP_SECTION_STATS, stat->name, "", SP_ROW_NUMBER, stat->number);
        sp_last(&results)->name.unit = sp_lasting_text(stat->unit);
    }
    return results;
}
