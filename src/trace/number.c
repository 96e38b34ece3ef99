#include "trace/number.h"

#include "base/instant.h"
#include "trace/characters.h"
#include "trace/decimal.h"
#include "trace/lexer.h"

enum { LONGEST_COPY = 512 };

static inline const char *scan_ascii(sp_slice text, double *number) {
    const bool plus = text.length > 1 && text.text[0] == '+' && text.text[1] != '-';
    const char *from = text.text + plus;
    *number = NAN; // unchanged if the number is out of a double's range
    const char *end = sp_decimal(from, sp_slice_end(text), number);
    return end > from ? end : NULL;
}

static size_t character_width(const char *at, const char *end) {
    return sp_starts_with(at, end, SP_MINUS_SIGN) ? strlen(SP_MINUS_SIGN) : 1;
}

// Reads a copy that has '-' for each U+2212.
static const char *scan_with_minus_signs(sp_slice text, double *number) {
    char copy[LONGEST_COPY];
    const char *end = sp_slice_end(text);
    size_t length = 0;
    for (const char *at = text.text; at < end && length < sizeof copy;
         at += character_width(at, end))
        copy[length++] = (char)(character_width(at, end) > 1 ? '-' : *at);
    const char *stop = scan_ascii((sp_slice){copy, length}, number);
    if (!stop)
        return NULL;
    const char *at = text.text;
    for (const char *copied = copy; copied < stop; copied++)
        at += character_width(at, end);
    return at;
}

const char *sp_scan_number(sp_slice text, double *number) {
    const char *stop = scan_ascii(text, number);
    const char *end = sp_slice_end(text);
    if (stop == end || (stop && sp_upper(*stop) != 'E'))
        return stop;
    const char *sign = stop ? stop + 1 : text.text;
    return sp_starts_with(sign, end, SP_MINUS_SIGN) ? scan_with_minus_signs(text, number) : stop;
}

double sp_time_unit(sp_slice word) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    for (size_t i = 0; i < SP_COUNT_OF(units); i++)
        if (sp_slice_is(word, units[i].name))
            return units[i].seconds;
    return 0;
}

bool sp_scan_time(sp_slice text, double unit, double *seconds) {
    double number = 0;
    const char *suffix = sp_scan_number(text, &number);
    if (!suffix)
        return false;
    if (suffix < sp_slice_end(text))
        unit = sp_time_unit(sp_slice_between(suffix, sp_slice_end(text)));
    *seconds = sp_instant(number * unit);
    return unit > 0;
}

int sp_scan_vector(sp_slice text, sp_vec3 *vector) {
    const char *end = sp_slice_end(text);
    const char *at = sp_skip_blank(text.text, end);
    if (at == end || (*at != '(' && *at != '['))
        return 0;
    const char closer = *at == '(' ? ')' : ']';
    double numbers[4] = {0};
    int count = 0;
    do {
        at = sp_skip_blank(at + 1, end);
        at = sp_scan_number(sp_slice_between(at, end), &numbers[MIN(count, 3)]);
        if (!at)
            return 0;
        count++;
        at = sp_skip_blank(at, end);
    } while (at < end && *at == ',');
    *vector = sp_vec3_load(numbers);
    return at < end && *at == closer && sp_skip_blank(at + 1, end) == end ? count : 0;
}
