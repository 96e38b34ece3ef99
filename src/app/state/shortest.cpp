// The text is as std::to_chars gives it, which Debian 12's Emscripten lacks for floating point.
#include "app/state/shortest.h"

#include <algorithm>
#include <charconv>
#include <dragonbox/dragonbox.h>

namespace {

// The number 0.digits × 10^point.
struct decimal_digits {
    char digits[20];
    int count, point;
    bool is_negative;
};

template <typename number> decimal_digits digits_of(number value) {
    const auto shortest = jkj::dragonbox::to_decimal(value);
    decimal_digits result;
    char *const first = result.digits;
    result.count = int(std::to_chars(first, first + 20, shortest.significand).ptr - first);
    result.point = result.count + shortest.exponent;
    result.is_negative = shortest.is_negative;
    return result;
}

char *write_plain(char *out, const decimal_digits &number) {
    const int whole = std::clamp(number.point, 0, number.count);
    out = std::copy_n(number.digits, whole, out);
    out = std::fill_n(out, whole > 0 ? number.point - whole : 1, '0');
    if (whole == number.count)
        return out;
    *out++ = '.';
    out = std::fill_n(out, std::max(-number.point, 0), '0');
    return std::copy_n(number.digits + whole, number.count - whole, out);
}

char *write_scientific(char *out, decimal_digits number) {
    const int exponent = number.point - 1;
    number.point = 1;
    out = write_plain(out, number);
    out = std::copy_n(exponent < 0 ? "e-0" : "e+0", std::abs(exponent) < 10 ? 3 : 2, out);
    return std::to_chars(out, out + 3, std::abs(exponent)).ptr;
}

char *write_number(char *out, const decimal_digits &number, bool plain) {
    out = std::fill_n(out, int(number.is_negative), '-');
    return plain ? write_plain(out, number) : write_scientific(out, number);
}

} // namespace

char *sp_shortest_double(char *out, double value, bool plain) {
    return write_number(out, digits_of(value), plain);
}

char *sp_shortest_float(char *out, float value) {
    const decimal_digits number = digits_of(value);
    const int plain = number.point <= 0 ? number.count + 2 - number.point
                                        : std::max(number.point, number.count + 1);
    const int scientific = number.count + int(number.count > 1) + 4;
    return write_number(out, number, plain <= scientific);
}
