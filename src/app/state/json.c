#include "app/state/json.h"

#include "app/state/shortest.h"

#include <math.h>
#include <stddef.h>

// No number, word or escape is longer.
enum { LONGEST_TOKEN = 40 };

static void flush(sp_json *json) {
    fwrite(json->buffer, 1, json->length, json->file);
    json->length = 0;
}

static char *room_for_token(sp_json *json) {
    if (json->length + LONGEST_TOKEN > sizeof json->buffer)
        flush(json);
    return json->buffer + json->length;
}

static void put_byte(sp_json *json, char byte) {
    *room_for_token(json) = byte;
    json->length++;
}

static void put_word(sp_json *json, const char *word) {
    while (*word)
        put_byte(json, *word++);
}

static void begin_value(sp_json *json) {
    if (json->needs_comma)
        put_word(json, ", ");
    json->needs_comma = true;
}

void sp_json_open(sp_json *json, char bracket) {
    begin_value(json);
    put_byte(json, bracket);
    json->needs_comma = false;
}

void sp_json_close(sp_json *json, char bracket) {
    put_byte(json, bracket);
    json->needs_comma = true;
}

sp_json *sp_json_key(sp_json *json, const char *key) {
    sp_json_text(json, key);
    put_word(json, ": ");
    json->needs_comma = false;
    return json;
}

static void put_escaped(sp_json *json, char byte) {
    if ((unsigned char)byte < ' ') {
        char *out = room_for_token(json);
        json->length += (size_t)snprintf(out, LONGEST_TOKEN, "\\u%04x", byte);
        return;
    }
    if (byte == '"' || byte == '\\')
        put_byte(json, '\\');
    put_byte(json, byte);
}

void sp_json_text(sp_json *json, const char *text) {
    begin_value(json);
    if (!text) {
        put_word(json, "null");
        return;
    }
    put_byte(json, '"');
    while (*text)
        put_escaped(json, *text++);
    put_byte(json, '"');
}

void sp_json_bool(sp_json *json, bool value) {
    begin_value(json);
    put_word(json, value ? "true" : "false");
}

// Where the number's digits go, or NULL if the number has been written as a word.
static char *begin_number(sp_json *json, double value) {
    begin_value(json);
    if (isfinite(value) && value != 0)
        return room_for_token(json);
    put_word(json, value == 0 ? "0" : "null");
    return NULL;
}

void sp_json_double(sp_json *json, double value) {
    char *out = begin_number(json, value);
    const bool plain = fabs(value) >= 1e-5 && fabs(value) < 1e15;
    if (out)
        json->length += (size_t)(sp_shortest_double(out, value, plain) - out);
}

void sp_json_float(sp_json *json, float value) {
    char *out = begin_number(json, value);
    if (out)
        json->length += (size_t)(sp_shortest_float(out, value) - out);
}

void sp_json_floats(sp_json *json, const float values[3]) {
    sp_json_open(json, '[');
    for (int i = 0; i < 3; i++)
        sp_json_float(json, values[i]);
    sp_json_close(json, ']');
}

void sp_json_end_line(sp_json *json) {
    put_byte(json, '\n');
    json->needs_comma = false;
    flush(json);
}

static ptrdiff_t digits_of(double value) {
    char text[LONGEST_TOKEN];
    return sp_shortest_double(text, value, false) - text;
}

// Division can miss the number that the trace wrote by its last bit. Of the numbers that read as
// this value, the shortest is the one written.
static double in_unit(double value, double unit) {
    double best = value / unit;
    if (unit == 1 || !isnormal(best))
        return best;
    const double neighbours[] = {nextafter(best, -INFINITY), nextafter(best, INFINITY)};
    for (int i = 0; i < 2; i++)
        if (neighbours[i] * unit == value && digits_of(neighbours[i]) < digits_of(best))
            best = neighbours[i];
    return best;
}

static void put_vector(sp_json *json, sp_vec3 vector, double unit) {
    sp_json_open(json, '[');
    sp_json_double(json, in_unit(vector.x, unit));
    sp_json_double(json, in_unit(vector.y, unit));
    sp_json_double(json, in_unit(vector.z, unit));
    sp_json_close(json, ']');
}

void sp_json_point(sp_json *json, const double metres[3]) {
    put_vector(json, sp_axes_to_trace(json->units, sp_vec3_load(metres)), json->units.length);
}

void sp_json_box(sp_json *json, const double low[3], const double high[3]) {
    const sp_vec3 corner = sp_axes_to_trace(json->units, sp_vec3_load(low));
    const sp_vec3 opposite = sp_axes_to_trace(json->units, sp_vec3_load(high));
    sp_json_open(json, '[');
    put_vector(json, sp_vec3_min(corner, opposite), json->units.length);
    put_vector(json, sp_vec3_max(corner, opposite), json->units.length);
    sp_json_close(json, ']');
}

void sp_json_factors(sp_json *json, const double factors[3]) {
    put_vector(json, sp_reorder_axes(json->units, sp_vec3_load(factors)), 1);
}
