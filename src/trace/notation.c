#include "trace/notation.h"

#include "trace/characters.h"
#include "trace/number.h"

#include <glib.h>

#define NUMPY_SCALAR "is how NumPy shows a value; print float(x), or x.tolist() for an array"

static bool is_numpy_name(const char *at, const char *end) {
    return sp_starts_with(at, end, "np.") || sp_starts_with(at, end, "numpy.");
}

// A word with a bracket straight after it: np.float64(1.5) or array([1., 2., 3.]).
static const char *call_fault(const sp_token *word, const sp_token *bracket) {
    if (word->kind != SP_TOKEN_WORD || bracket->kind != SP_TOKEN_VECTOR ||
        !(bracket->flags & SP_TOKEN_JOINED))
        return NULL;
    if (sp_slice_equal(word->text, sp_slice_of("array")))
        return "is how NumPy shows an array; print x.tolist() in its place";
    return is_numpy_name(word->text.text, sp_slice_end(word->text)) ? NUMPY_SCALAR : NULL;
}

static bool is_dash_before_digits(const char *at, const char *end) {
    return sp_is_dash(at, end) && end - at > 3 && (g_ascii_isdigit(at[3]) || at[3] == '.');
}

// 1.0D+02, 1.0d2 or 1D-3; not a name such as 3D1.
static bool has_d_exponent(sp_slice mantissa, const char *end) {
    const char *at = sp_slice_end(mantissa);
    if (end - at < 2 || sp_upper(*at) != 'D')
        return false;
    if (at[1] == '+' || at[1] == '-')
        return end - at > 2 && g_ascii_isdigit(at[2]);
    return g_ascii_isdigit(at[1]) && memchr(mantissa.text, '.', mantissa.length);
}

static const char *number_fault(const char *at, const char *end) {
    double number = 0;
    const char *stop = sp_scan_number(sp_slice_between(at, end), &number);
    const bool exponent = stop && stop < end && sp_upper(*stop) == 'E';
    const char *sign = exponent ? stop + 1 : at;
    if (is_dash_before_digits(sign, end))
        return sp_punctuation(sign, end) == 0x93
                   ? "has an en dash for a minus sign; write -"
                   : "has a typographic dash for a minus sign; write -";
    if (stop && has_d_exponent(sp_slice_between(at, stop), end))
        return "has Fortran's D exponent; write E, as the ES edit descriptor does";
    return NULL;
}

// `at` is on the opening bracket.
static const char *vector_fault(const char *at, const char *end) {
    double number = 0;
    do {
        at = sp_skip_blank(at + 1, end);
        const char *fault = is_numpy_name(at, end) ? NUMPY_SCALAR : number_fault(at, end);
        const char *stop = sp_scan_number(sp_slice_between(at, end), &number);
        if (fault || !stop)
            return fault;
        at = sp_skip_blank(stop, end);
        if (at > stop && sp_scan_number(sp_slice_between(at, end), &number))
            return "has no commas between its numbers, as NumPy prints an array; write (x,y,z), "
                   "or print x.tolist()";
    } while (at < end && *at == ',');
    return NULL;
}

const char *sp_foreign_notation(const sp_cursor *cursor, sp_slice *written) {
    const sp_token *token = sp_peek(cursor);
    if (!token)
        return NULL;
    for (uint32_t i = MAX(cursor->at, 1); i <= cursor->at + 1 && i < cursor->end; i++) {
        const char *fault = call_fault(&cursor->tokens[i - 1], &cursor->tokens[i]);
        *written = cursor->tokens[i - 1].text;
        if (fault)
            return fault;
    }
    *written = token->text;
    const char *end = sp_slice_end(token->text);
    if (token->kind == SP_TOKEN_WORD)
        return number_fault(token->text.text, end);
    const char *at = sp_skip_spaces(token->text.text, end);
    return at < end && (*at == '(' || *at == '[') ? vector_fault(at, end) : NULL;
}
