#include "trace/types.h"

#include "base/instant.h"
#include "trace/characters.h"
#include "trace/colors.h"
#include "trace/number.h"
#include "trace/parser_state.h"

#include <float.h>

static bool has_decimal_comma(sp_slice text) {
    double number = 0;
    const char *comma = sp_scan_number(text, &number);
    return comma && sp_slice_end(text) - comma > 1 && *comma == ',' && sp_is_digit(comma[1]);
}

static bool refuse_as_number(sp_cursor *cursor, const sp_type *type) {
    const sp_token *token = sp_peek_kind(cursor, SP_TOKEN_WORD);
    sp_slice written;
    const char *notation = token ? sp_foreign_notation(cursor, &written) : NULL;
    if (notation)
        return sp_refuse(cursor, SP_CODE_BAD_ARGUMENT, "'%.*s' %s", SP_QUOTE(written), notation);
    if (!token || !has_decimal_comma(token->text))
        return sp_expect(cursor, type->description);
    return sp_refuse(cursor, SP_CODE_DECIMAL_COMMA,
                     "'%.*s' has a decimal comma; write %s with a decimal point",
                     SP_QUOTE(token->text), type->description);
}

static inline bool is_within(const sp_type *type, double number) {
    return number >= type->low && number <= type->high;
}

static bool refuse_range(sp_cursor *cursor, const sp_type *type, double number) {
    const sp_slice text = sp_peek(cursor)->text;
    if (!isfinite(number))
        return sp_refuse(cursor, SP_CODE_OUT_OF_RANGE, "expected %s, but '%.*s' is not finite",
                         type->description, SP_QUOTE(text));
    if (type->high >= SP_LARGEST && (number > type->high || type->low < 0))
        return sp_refuse(cursor, SP_CODE_LIMIT, "'%.*s' is past the limit of %g for %s",
                         SP_QUOTE(text), type->high, type->description);
    return sp_refuse(cursor, SP_CODE_OUT_OF_RANGE, "expected %s %s, not '%.*s'", type->description,
                     type->range, SP_QUOTE(text));
}

static inline bool accept_number(sp_cursor *cursor, const sp_type *type, double number) {
    return is_within(type, number) ? sp_advance(cursor) : refuse_range(cursor, type, number);
}

static inline bool scan_plain(const sp_cursor *cursor, double *number) {
    const sp_token *token = sp_peek_kind(cursor, SP_TOKEN_WORD);
    return token && sp_scan_number(token->text, number) == sp_slice_end(token->text);
}

bool sp_read_number(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    if (!scan_plain(cursor, &value->number))
        return refuse_as_number(cursor, type);
    return accept_number(cursor, type, value->number);
}

bool sp_read_whole_number(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    if (scan_plain(cursor, &value->number) && value->number > floor(value->number))
        return sp_expect(cursor, type->description);
    return sp_read_number(cursor, type, value);
}

static bool read_in_unit(sp_cursor *cursor, const sp_type *type, double unit, sp_value *value) {
    if (!scan_plain(cursor, &value->number))
        return refuse_as_number(cursor, type);
    value->number *= unit;
    return accept_number(cursor, type, value->number);
}

bool sp_read_length(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    return read_in_unit(cursor, type, cursor->workspace->units.length, value);
}

bool sp_read_volume(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    return read_in_unit(cursor, type, sp_volume_unit(cursor->workspace->units), value);
}

static bool read_speed(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    if (!sp_read_length(cursor, type, value))
        return false;
    value->number /= cursor->workspace->units.time;
    return true;
}

bool sp_read_time(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    const sp_token *token = sp_peek_kind(cursor, SP_TOKEN_WORD);
    if (!token || !sp_scan_time(token->text, cursor->workspace->units.time, &value->number))
        return refuse_as_number(cursor, type);
    return accept_number(cursor, type, value->number);
}

bool sp_read_vector(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    const sp_token *token = sp_peek(cursor);
    const bool fits = token && (token->kind == SP_TOKEN_VECTOR || token->kind == SP_TOKEN_QUOTED);
    const int count = fits ? sp_scan_vector(token->text, &value->vector) : 0;
    if (count > 3)
        return sp_refuse(cursor, SP_CODE_DECIMAL_COMMA,
                         "the vector '%.*s' has %d numbers, not 3; if it has a decimal comma, "
                         "write a decimal point",
                         SP_QUOTE(token->text), count);
    if (count < 3)
        return sp_expect(cursor, type->description);
    const double numbers[] = {value->vector.x, value->vector.y, value->vector.z};
    for (int i = 0; i < 3; i++)
        if (!is_within(type, numbers[i]))
            return refuse_range(cursor, type, numbers[i]);
    return sp_advance(cursor);
}

static bool read_point(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    if (!sp_read_vector(cursor, type, value))
        return false;
    const sp_units units = cursor->workspace->units;
    value->vector = sp_times(sp_axes_from_trace(units, value->vector), units.length);
    return true;
}

static bool read_factors(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    if (!sp_read_vector(cursor, type, value))
        return false;
    value->vector = sp_reorder_axes(cursor->workspace->units, value->vector);
    return true;
}

static bool read_extents(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    if (!read_factors(cursor, type, value))
        return false;
    value->vector = sp_times(value->vector, cursor->workspace->units.length);
    return true;
}

bool sp_read_unconverted(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    const sp_units units = cursor->workspace->units;
    cursor->workspace->units = (sp_units){.time = units.time, .length = 1};
    const bool read = type->read(cursor, type, value);
    cursor->workspace->units = units;
    return read;
}

static bool read_points(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    (void)type;
    sp_workspace *workspace = cursor->workspace;
    workspace->points.count = 0;
    while (read_point(cursor, &sp_point, value))
        *sp_push(&workspace->points) = value->vector;
    value->points = workspace->points.items;
    value->count = workspace->points.count;
    return value->count >= 2;
}

static bool read_color(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    const sp_token *token = sp_peek_name(cursor);
    if (token && sp_scan_color(token->text, &value->vector))
        return sp_advance(cursor);
    sp_suggestion suggestion = {0};
    if (token && token->kind == SP_TOKEN_WORD && cursor->workspace->suggests) {
        suggestion.word = token->text;
        sp_suggest_color(&suggestion);
    }
    if (!suggestion.best.text)
        return sp_read_vector(cursor, type, value);
    return sp_refuse(cursor, SP_CODE_BAD_ARGUMENT,
                     "there is no colour '%.*s'; did you mean '%.*s'?", SP_QUOTE(suggestion.word),
                     SP_QUOTE(suggestion.best));
}

static bool read_text(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    const sp_token *token = sp_peek_name(cursor);
    if (!token)
        return sp_expect(cursor, type->description);
    value->text = token->text;
    return sp_advance(cursor);
}

// A bare file name may hold colons, at which the lexer has split the name.
static bool read_file_name(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    const sp_token *token = sp_peek_kind(cursor, SP_TOKEN_WORD);
    if (!token)
        return read_text(cursor, type, value);
    sp_string *name = sp_string_clear(&cursor->workspace->file_name);
    do {
        sp_string_append_slice(name, token->text);
        sp_advance(cursor);
        token = sp_peek(cursor);
    } while (token && token->flags & SP_TOKEN_JOINED &&
             (token->kind == SP_TOKEN_WORD || token->kind == SP_TOKEN_COLON));
    for (char *slash = name->items; (slash = strchr(slash, '\\'));)
        *slash = '/';
    value->text = sp_string_slice(name);
    return true;
}

static bool read_file(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    if (!read_file_name(cursor, type, value))
        return false;
    const sp_parser_setup *setup = &cursor->parser->setup;
    if (setup->names_file)
        setup->names_file(setup->context, sp_parser_folder(cursor->parser), value->text);
    return true;
}

bool sp_read_choice(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    value->choice = sp_take_word(cursor, type->description);
    return value->choice >= 0;
}

bool sp_read_compound(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    const uint32_t start = cursor->at;
    if (cursor->part_count >= SP_MOST_PARTS)
        abort(); // the statement table nests compound types too deeply
    sp_value *parts = &cursor->parts[cursor->part_count];
    cursor->part_count += SP_MOST_PARAMETERS;
    for (int i = 0; sp_parameter_exists(type->forms[i]); i++) {
        cursor->at = start;
        if (sp_read_signature(cursor, type->forms[i], parts)) {
            value->choice = i;
            value->parts = parts;
            return true;
        }
    }
    cursor->part_count -= SP_MOST_PARAMETERS;
    return false;
}

bool sp_read_known_name(sp_cursor *cursor, const sp_type *type, const char *kind,
                        const sp_names *names, sp_value *value) {
    const sp_token *token = sp_peek_name(cursor);
    if (!token)
        return sp_expect(cursor, type->description);
    value->text = token->text;
    value->index = sp_names_find(names, token->text);
    if (value->index == SP_NOT_FOUND && cursor->nesting == 0)
        return sp_refuse_name(cursor, kind, token->text, names);
    return sp_advance(cursor);
}

#define ANY_SIZE -SP_LARGEST, SP_LARGEST, NULL, NULL
#define ZERO_OR_MORE 0, SP_LARGEST, "of 0 or more", NULL
#define ABOVE_ZERO DBL_MIN, SP_LARGEST, "above 0", NULL

const sp_type sp_any_number = {"a number", sp_read_number, -DBL_MAX, DBL_MAX, NULL, NULL};
const sp_type sp_angle = {"an angle", sp_read_number, ANY_SIZE};
const sp_type sp_fraction = {"a number", sp_read_number, 0, 1, "from 0 to 1", NULL};
const sp_type sp_positive = {"a number", sp_read_number, ABOVE_ZERO};
const sp_type sp_not_negative = {"a number", sp_read_number, ZERO_OR_MORE};
const sp_type sp_count = {"a whole number", sp_read_whole_number, 0, DBL_MAX, "of 0 or more", NULL};
const sp_type sp_signed_length = {"a length", sp_read_length, ANY_SIZE};
const sp_type sp_length_or_zero = {"a length", sp_read_length, ZERO_OR_MORE};
const sp_type sp_positive_length = {"a length", sp_read_length, ABOVE_ZERO};
const sp_type sp_speed = {"a speed", read_speed, ABOVE_ZERO};
const sp_type sp_volume = {"a volume", sp_read_volume, ZERO_OR_MORE};
const sp_type sp_volume_rate = {"a volume a second", sp_read_volume, ZERO_OR_MORE};
const sp_type sp_time = {"a time", sp_read_time, -SP_LONGEST_TIME, SP_LONGEST_TIME, NULL, NULL};
const sp_type sp_duration = {"a duration", sp_read_time, 0, SP_LONGEST_TIME, "of 0 or more", NULL};
const sp_type sp_point = {"a vector (x,y,z)", read_point, ANY_SIZE};
const sp_type sp_factors = {"a vector of factors (x,y,z)", read_factors, ANY_SIZE};
const sp_type sp_extents = {"a vector of lengths", read_extents, ABOVE_ZERO};
const sp_type sp_color = {"a colour", read_color, 0, 1, "with parts from 0 to 1", NULL};
const sp_type sp_points = {.description = "two or more vectors (x,y,z)", .read = read_points};
const sp_type sp_name = {.description = "a name", .read = read_text};
const sp_type sp_any_text = {.description = "a text", .read = read_text};
const sp_type sp_bare_text = {.description = "a text", .read = read_file_name};
const sp_type sp_file = {.description = "a file name", .read = read_file};
