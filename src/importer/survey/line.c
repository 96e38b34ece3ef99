// Picks a path's line from those of a file, and joins the pieces that it is drawn in.
#include "importer/survey/survey.h"

#define TOUCHING 0.02 // metres between two ends

typedef SP_ARRAY(sp_map_line *) piece_list;

bool sp_line_is_named(const sp_map_line *line, const char *name) {
    SP_AUTOFREE char *valid = g_utf8_make_valid(name, -1);
    SP_AUTOFREE char *wanted = g_utf8_casefold(valid, -1);
    sp_each(own, &line->names) {
        SP_AUTOFREE char *folded = g_utf8_casefold(*own, -1);
        if (g_str_equal(folded, wanted))
            return true;
    }
    return false;
}

static const char *name_of(const sp_map_line *line) {
    return line->names.count > 0 ? line->names.items[0] : "";
}

static uint32_t feature_count(const sp_survey_import *import) {
    return sp_last(&import->lines)->feature;
}

// What FEATURE can be, for a message.
static char *describe_choices(const sp_survey_import *import) {
    sp_string names = {0};
    sp_each(line, &import->lines) sp_list_name(&names, name_of(line));
    char *text = sp_format("FEATURE takes a number from 1 to %u%s%s", feature_count(import),
                           names.count ? ", or a name: " : "", sp_string_text(&names));
    sp_release(&names);
    return text;
}

// With no choice, these are the pieces that share the first line's name or layer.
static piece_list chosen_pieces(const sp_survey_import *import) {
    const char *choice = import->request.choice;
    guint64 number = 0;
    if (import->request.choice_is_number)
        g_ascii_string_to_unsigned(choice, 10, 1, feature_count(import), &number, NULL);
    piece_list pieces = {0};
    sp_each(line, &import->lines) {
        if (number > 0 ? line->feature == number
            : *choice  ? sp_line_is_named(line, choice)
                       : g_str_equal(name_of(line), name_of(import->lines.items)))
            *sp_push(&pieces) = line;
    }
    return pieces;
}

static bool touch(sp_vec3 a, sp_vec3 b) {
    return hypot(a.x - b.x, a.y - b.y) <= TOUCHING;
}

static void reverse(sp_survey_points *points) {
    for (uint32_t i = 0, j = points->count - 1; i < j; i++, j--) {
        const sp_vec3 swapped = points->items[i];
        points->items[i] = points->items[j];
        points->items[j] = swapped;
    }
}

// Adds to the chain's end each piece that goes on from there, and empties that piece.
static void extend_chain(sp_survey_points *chain, const piece_list *pieces) {
    for (uint32_t tried = 0, i = 0; tried < pieces->count; tried++, i = (i + 1) % pieces->count) {
        sp_survey_points *piece = &pieces->items[i]->points;
        if (chain->count > 2 && touch(chain->items[0], *sp_last(chain)))
            return;
        if (piece->count > 0 && !touch(*sp_last(chain), piece->items[0]) &&
            touch(*sp_last(chain), *sp_last(piece)))
            reverse(piece);
        if (piece->count == 0 || !touch(*sp_last(chain), piece->items[0]))
            continue;
        for (uint32_t next = 1; next < piece->count; next++)
            *sp_push(chain) = piece->items[next];
        piece->count = tried = 0;
    }
}

static void warn_of_others(sp_survey_import *import, const piece_list *pieces) {
    uint32_t left = *import->request.choice ? 0 : import->lines.count - pieces->count;
    sp_each(piece, pieces) left += (*piece)->points.count > 0;
    SP_AUTOFREE char *choices = describe_choices(import);
    if (left > 0 && *import->request.choice)
        sp_survey_warn(import,
                       "has more of '%.80s' that does not join the first line, and is left "
                       "out: %u line%s; %s",
                       import->request.choice, left, left == 1 ? "" : "s", choices);
    else if (left > 0)
        sp_survey_warn(import, "has several lines, and only the first is taken; %s", choices);
}

static bool join_pieces(sp_survey_import *import, const piece_list *pieces) {
    sp_survey_answer *answer = &import->answer;
    sp_survey_points *first = &pieces->items[0]->points;
    if (!sp_choose_projection(import, first->items[0]))
        return false;
    sp_each(piece, pieces) {
        if (!sp_project_points(import, (*piece)->points.items, (*piece)->points.count))
            return false;
    }
    answer->points = *first;
    *first = (sp_survey_points){0};
    for (int end = 0; end < 2; end++) {
        extend_chain(&answer->points, pieces);
        reverse(&answer->points);
    }
    answer->lacks_heights = true;
    sp_each(point, &answer->points) answer->lacks_heights &= point->z == 0;
    warn_of_others(import, pieces);
    return true;
}

bool sp_answer_line(sp_survey_import *import) {
    if (import->lines.count == 0)
        return sp_survey_fail(import, "it has no lines");
    piece_list pieces = chosen_pieces(import);
    SP_AUTOFREE char *choices = describe_choices(import);
    const bool is_joined = pieces.count > 0 ? join_pieces(import, &pieces)
                                            : sp_survey_fail(import, "it has no line '%.80s'; %s",
                                                             import->request.choice, choices);
    sp_release(&pieces);
    return is_joined;
}
