#include "ui/study.h"

#include "base/names.h"
#include "base/text.h"
#include "ui/codes.h"

static const struct {
    const char *key, *title;
} sections[SP_SECTION_COUNT] = {{"run", "The run"},
                                {"stats", "Final stats"},
                                {"objects", "Objects that have a state"},
                                {"timeInState", "Time in each state"},
                                {"shareOfTime", "Share of time in each state"},
                                {"stations", "Stations"},
                                {"earthworks", "Earthworks"},
                                {"material", "Material"},

                                {"findings", "Findings"}};

// A class, a station or the like, in one section.
typedef struct study_subject {
    sp_section section;
    sp_study rows;
} study_subject;

typedef struct study_builder {
    sp_units units;
    uint32_t run_count;
    SP_ARRAY(study_subject) subjects;
    sp_names *subject_numbers, *row_numbers; // a row's number is its place in its subject
} study_builder;

static const char *unit_name(const sp_result *result, sp_units units) {
    if (result->kind == SP_ROW_DURATION)
        return sp_time_name(units.time);
    if (result->kind == SP_ROW_VOLUME)
        return units.length == SP_FOOT ? "ft³" : "m³";
    return result->kind == SP_ROW_LENGTH ? sp_length_name(units) : result->name.unit;
}

// The number that the table has for a key. A new key gets the number `next`.
static uint32_t number_for(sp_names *numbers, const char *key, uint32_t next) {
    const uint32_t number = sp_names_find(numbers, sp_slice_of(key));
    if (number == SP_NOT_FOUND)
        sp_names_add(numbers, sp_lasting_text(key), next);
    return number == SP_NOT_FOUND ? next : number;
}

static sp_study_row empty_row(sp_figure_name name, uint32_t run_count) {
    const sp_study_row row = {name, sp_new(double, run_count)};
    for (uint32_t run = 0; run < run_count; run++)
        row.values[run] = NAN;
    return row;
}

static void add_result(study_builder *builder, uint32_t run, const sp_result *result) {
    sp_figure_name name = result->name;
    name.unit = unit_name(result, builder->units);
    SP_AUTOFREE char *subject_key = sp_format("%d %s", (int)name.section, name.subject);
    const uint32_t number =
        number_for(builder->subject_numbers, subject_key, builder->subjects.count);
    if (number == builder->subjects.count)
        *sp_push(&builder->subjects) = (study_subject){.section = name.section};
    sp_assume(builder->subjects.items);
    study_subject *subject = &builder->subjects.items[number];
    SP_AUTOFREE char *row_key =
        sp_format("%u %zu %s%s", number, strlen(name.figure), name.figure, name.unit);
    const uint32_t row = number_for(builder->row_numbers, row_key, subject->rows.count);
    if (row == subject->rows.count)
        *sp_push(&subject->rows) = empty_row(name, builder->run_count);
    sp_assume(subject->rows.items);
    subject->rows.items[row].values[run] =
        result->value / sp_unit_size(result->kind, builder->units);
}

// Each kind of finding has a count, and so has each pair of objects that clash.
static sp_results findings_of(sp_trace_lists *lists) {
    sp_results results = {0};
    sp_lock_acquire(&lists->lock);
    sp_results_add(&results, SP_SECTION_FINDINGS, "all", "", SP_ROW_NUMBER, lists->found);
    sp_each(tally, &lists->tallies) {
        SP_AUTOFREE char *kind = sp_code_name(tally->code);
        sp_results_add(&results, SP_SECTION_FINDINGS, kind, tally->pair ? tally->pair : "",
                       SP_ROW_NUMBER, tally->count);
    }
    sp_lock_release(&lists->lock);
    return results;
}

// A finding that a run lacks happened 0 times, and a state that a class never entered took no time.
static bool absence_is_zero(const study_subject *subject, uint32_t run) {
    if (subject->section != SP_SECTION_TIME_IN_STATE &&
        subject->section != SP_SECTION_SHARE_OF_TIME)
        return subject->section == SP_SECTION_FINDINGS;
    sp_each(row, &subject->rows) {
        if (!isnan(row->values[run]))
            return true;
    }
    return false;
}

static void move_rows(sp_study *study, study_subject *subject, uint32_t run_count) {
    for (uint32_t run = 0; run < run_count; run++) {
        const bool is_zero = absence_is_zero(subject, run);
        sp_each(row, &subject->rows) {
            if (is_zero && isnan(row->values[run]))
                row->values[run] = 0;
        }
    }
    sp_each(row, &subject->rows) {
        *sp_push(study) = *row;
    }
    sp_release(&subject->rows);
}

sp_study sp_study_of(const sp_study_run *runs, uint32_t count) {
    study_builder builder = {.units = runs[0].units,
                             .run_count = count,
                             .subject_numbers = sp_names_create(false),
                             .row_numbers = sp_names_create(false)};
    for (uint32_t run = 0; run < count; run++) {
        sp_results findings = findings_of(runs[run].lists);
        sp_each(result, &runs[run].results) {
            add_result(&builder, run, result);
        }
        sp_each(result, &findings) {
            add_result(&builder, run, result);
        }
        sp_release(&findings);
    }
    sp_study study = {0};
    for (sp_section section = 0; section < SP_SECTION_COUNT; section++) {
        sp_each(subject, &builder.subjects) {
            if (subject->section == section)
                move_rows(&study, subject, count);
        }
    }
    sp_release(&builder.subjects);
    sp_names_destroy(builder.subject_numbers);
    sp_names_destroy(builder.row_numbers);
    return study;
}

void sp_study_release(sp_study *study) {
    sp_each(row, study) {
        free(row->values);
    }
    sp_release(study);
}

bool sp_study_starts_section(const sp_study *study, const sp_study_row *row) {
    return row == study->items || row[-1].name.section != row->name.section;
}

// Sums that differ only by rounding are equal. A STAT is the model's own number.
double sp_study_difference(const sp_study_row *row, uint32_t run) {
    const double difference = row->values[run] - row->values[0];
    const double rounding = row->name.section == SP_SECTION_STATS ? 0 : 1e-10;
    return fabs(difference) <= rounding * fabs(row->values[0]) ? 0 : difference;
}

const char *sp_section_key(sp_section section) {
    return sections[section].key;
}

const char *sp_section_title(sp_section section) {
    return sections[section].title;
}

char *sp_study_label(const sp_study_row *row) {
    const sp_figure_name *name = &row->name;
    return sp_format("%s%s%s%s%s%s", name->subject, *name->subject && *name->figure ? ": " : "",
                     name->figure, *name->unit ? " (" : "", name->unit, *name->unit ? ")" : "");
}

sp_text sp_study_value_text(const sp_study_row *row, uint32_t run) {
    const double value = row->values[run];
    if (isnan(value))
        return (sp_text){"-"};
    return row->name.is_share ? sp_print("%.1f%%", 100 * value) : sp_number(value);
}

sp_text sp_study_difference_text(const sp_study_row *row, uint32_t run) {
    const double difference = sp_study_difference(row, run);
    if (isnan(difference) || difference == 0)
        return difference == 0 ? (sp_text){"0"} : (sp_text){""};
    if (row->name.is_share)
        return sp_print("%+.1f points", 100 * difference);
    const sp_text amount = sp_print("%s%s", difference > 0 ? "+" : "", sp_number(difference).text);
    const double percent = 100 * difference / fabs(row->values[0]);
    return fabs(percent) < 1e4 ? sp_print("%s (%+.1f%%)", amount.text, percent) : amount;
}
