#include "trace/arithmetic.h"

#include "trace/characters.h"
#include "trace/definition.h"
#include "trace/number.h"

enum { DEEPEST = 64 };

typedef struct reader {
    const char *at, *end;
    const sp_terms *terms;
    const char *fault;
    int depth;
} reader;

static double fail(reader *in, const char *fault) {
    if (sp_is_dash(in->at, in->end))
        fault = "has an en dash, or the like, for a minus sign; write -";
    in->fault = in->fault ? in->fault : fault;
    in->at = in->end;
    return 0;
}

static bool take(reader *in, char mark) {
    in->at = sp_skip_spaces(in->at, in->end);
    if (mark == '-' && sp_starts_with(in->at, in->end, SP_MINUS_SIGN)) {
        in->at += strlen(SP_MINUS_SIGN);
        return true;
    }
    const bool there = in->at < in->end && *in->at == mark;
    in->at += there;
    return there;
}

static const char *name_end(const char *at, const char *end) {
    while (at < end && sp_is_parameter_character(*at))
        at++;
    return at;
}

static double value_of(reader *in, sp_slice text, const char *fault) {
    double number = 0;
    if (sp_scan_number(text, &number) == sp_slice_end(text))
        return number;
    return sp_scan_time(text, 1, &number) ? number / in->terms->time_unit : fail(in, fault);
}

static double atom(reader *in) {
    take(in, '$');
    const char *start = in->at;
    in->at = name_end(start, in->end);
    for (size_t i = 0; i < in->terms->count; i++)
        if (sp_slice_equal(in->terms->bindings[i].name, sp_slice_between(start, in->at)))
            return value_of(in, in->terms->bindings[i].text, "has an argument that is no number");
    double number = 0;
    const char *suffix = sp_scan_number(sp_slice_between(start, in->end), &number);
    if (!suffix)
        return fail(in, in->at > start ? "names no parameter" : "lacks a number");
    in->at = name_end(suffix, in->end);
    return value_of(in, sp_slice_between(start, in->at), "has an unknown suffix");
}

static double sum(reader *in);

static double factor(reader *in) {
    if (++in->depth > DEEPEST)
        return fail(in, "is past the limit of 64 levels");
    double value = 0;
    if (take(in, '-')) {
        value = 0 - factor(in);
    } else if (take(in, '+')) {
        value = factor(in);
    } else if (take(in, '(')) {
        value = sum(in);
        value = take(in, ')') ? value : fail(in, "lacks a ')'");
    } else {
        value = atom(in);
    }
    in->depth--;
    return value;
}

static double product(reader *in) {
    for (double value = factor(in);;) {
        if (take(in, '*')) {
            value *= factor(in);
        } else if (take(in, '/')) {
            const double divisor = factor(in);
            value = divisor == 0 ? fail(in, "divides by zero") : value / divisor;
        } else {
            return value;
        }
    }
}

static double sum(reader *in) {
    for (double value = product(in);;) {
        if (take(in, '+'))
            value += product(in);
        else if (take(in, '-'))
            value -= product(in);
        else
            return value;
    }
}

const char *sp_evaluate(sp_slice expression, const sp_terms *terms, double *result) {
    reader in = {expression.text, sp_slice_end(expression), terms, NULL, 0};
    *result = sum(&in);
    if (in.at < in.end)
        fail(&in, "lacks an operator");
    if (!isfinite(*result))
        fail(&in, "is not finite");
    return in.fault;
}
