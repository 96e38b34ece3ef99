#include "trace/expression.h"

#include "trace/characters.h"
#include "trace/number.h"

enum { DEEPEST_EXPRESSION = 64 };

typedef struct expression_reader {
    const char *at, *end;
    const sp_bindings *bindings;
    double time_unit;
    const char *fault;
    int depth;
} expression_reader;

static double fail(expression_reader *in, const char *fault) {
    if (sp_is_dash(in->at, in->end))
        fault = "has an en dash, or the like, for a minus sign; write -";
    in->fault = in->fault ? in->fault : fault;
    in->at = in->end;
    return 0;
}

static bool take(expression_reader *in, char mark) {
    in->at = sp_skip_spaces(in->at, in->end);
    if (mark == '-' && sp_starts_with(in->at, in->end, SP_MINUS_SIGN)) {
        in->at += strlen(SP_MINUS_SIGN);
        return true;
    }
    const bool there = in->at < in->end && *in->at == mark;
    in->at += there;
    return there;
}

const char *sp_skip_identifier(const char *at, const char *end) {
    while (at < end && (sp_is_letter(*at) || sp_is_digit(*at) || *at == '_'))
        at++;
    return at;
}

const sp_binding *sp_take_binding(const sp_bindings *bindings, const char **at, const char *end) {
    const sp_slice name = sp_slice_between(*at, sp_skip_identifier(*at, end));
    *at += name.length;
    sp_each(binding, bindings) {
        if (sp_slice_equal(binding->name, name))
            return binding;
    }
    return NULL;
}

static double value_of(expression_reader *in, sp_slice text, const char *fault) {
    double number = 0;
    if (sp_scan_number(text, &number) == sp_slice_end(text))
        return number;
    return sp_scan_time(text, 1, &number) ? number / in->time_unit : fail(in, fault);
}

static double atom(expression_reader *in) {
    take(in, '$');
    const char *start = in->at;
    const sp_binding *binding = sp_take_binding(in->bindings, &in->at, in->end);
    if (binding)
        return value_of(in, binding->text, "has an argument that is no number");
    double number = 0;
    const char *suffix = sp_scan_number(sp_slice_between(start, in->end), &number);
    if (!suffix)
        return fail(in, in->at > start ? "names no parameter" : "lacks a number");
    in->at = sp_skip_identifier(suffix, in->end);
    return value_of(in, sp_slice_between(start, in->at), "has an unknown suffix");
}

static double sum(expression_reader *in);

static double factor(expression_reader *in) {
    if (++in->depth > DEEPEST_EXPRESSION)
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

static double product(expression_reader *in) {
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

static double sum(expression_reader *in) {
    for (double value = product(in);;) {
        if (take(in, '+'))
            value += product(in);
        else if (take(in, '-'))
            value -= product(in);
        else
            return value;
    }
}

const char *sp_evaluate(sp_slice expression, const sp_bindings *bindings, double time_unit,
                        double *result) {
    expression_reader in = {
        expression.text, sp_slice_end(expression), bindings, time_unit, NULL, 0};
    *result = sum(&in);
    if (in.at < in.end)
        fail(&in, "lacks an operator");
    if (!isfinite(*result))
        fail(&in, "is not finite");
    return in.fault;
}
