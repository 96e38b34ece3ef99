#include "trace/number.h"

#include "base/instant.h"
#include "trace/decimal.h"
#include "trace/lexer.h"

const char *sp_scan_number(sp_slice text, double *number) {
    const bool plus = text.length > 1 && text.text[0] == '+' && text.text[1] != '-';
    const char *from = text.text + plus;
    *number = NAN; // stays, if it is beyond a double
    const char *end = sp_decimal(from, sp_slice_end(text), number);
    return end > from ? end : NULL;
}

double sp_time_unit(sp_slice word) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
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
