// The types of arguments that need no scene. Each type names a kind of quantity, so that
// units are converted in one place.
#pragma once

#include "trace/cursor.h"

// The largest magnitude of a plain number. The limit keeps later sums and products finite.
#define SP_LARGEST 1e12

// Types that set `number`.
extern const sp_type sp_any_number, sp_angle, sp_fraction, sp_positive, sp_not_negative, sp_count;
extern const sp_type sp_signed_length, sp_length_or_zero, sp_positive_length;
extern const sp_type sp_speed; // written in lengths a time unit; read as metres a second
extern const sp_type sp_volume, sp_volume_rate; // cubic metres, and cubic metres a second
extern const sp_type sp_time, sp_duration;

// Types that set `vector`: a position, offset or velocity; scale factors; a size; a colour.
extern const sp_type sp_point, sp_factors, sp_extents, sp_color;

// Two or more of sp_point, in `points` and `count`.
extern const sp_type sp_points;

// Types that set `text`, which lasts for the call.
extern const sp_type sp_name, sp_any_text, sp_file;
extern const sp_type sp_bare_text; // needs no quotes for a colon

// Readers for types declared elsewhere. Each reader enforces the type's `low` and `high`, which are
// in seconds, metres and cubic metres.
bool sp_read_number(sp_cursor *cursor, const sp_type *type, sp_value *value);
bool sp_read_length(sp_cursor *cursor, const sp_type *type, sp_value *value);
bool sp_read_volume(sp_cursor *cursor, const sp_type *type, sp_value *value);
bool sp_read_whole_number(sp_cursor *cursor, const sp_type *type, sp_value *value);
bool sp_read_time(sp_cursor *cursor, const sp_type *type, sp_value *value);
bool sp_read_vector(sp_cursor *cursor, const sp_type *type, sp_value *value); // unconverted

// Reads a value of another type with its lengths and vectors as written, as colours need.
bool sp_read_unconverted(sp_cursor *cursor, const sp_type *type, sp_value *value);

// Sets `choice` to one of the '|'-separated words that are the type's description.
bool sp_read_choice(sp_cursor *cursor, const sp_type *type, sp_value *value);

// Sets `choice` to the first of the type's forms that fits, and `parts` to its values.
bool sp_read_compound(sp_cursor *cursor, const sp_type *type, sp_value *value);

// The current token, or NULL if the token cannot be a name.
static inline const sp_token *sp_peek_name(const sp_cursor *cursor) {
    const sp_token *token = sp_peek(cursor);
    const bool fits = token && (token->kind == SP_TOKEN_QUOTED ||
                                (token->kind == SP_TOKEN_WORD && !(token->flags & SP_TOKEN_COMMA)));
    return fits ? token : NULL;
}

// Reads the name of a `kind` of thing among `names`, and sets `text` and `index`.
bool sp_read_known_name(sp_cursor *cursor, const sp_type *type, const char *kind,
                        const sp_names *names, sp_value *value);
