#include "app/state/shortest.h"

#include <charconv>

char *sp_shortest_double(char *out, char *limit, double value, bool plain) {
    const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
    return std::to_chars(out, limit, value, format).ptr;
}

char *sp_shortest_float(char *out, char *limit, float value) {
    return std::to_chars(out, limit, value).ptr;
}
