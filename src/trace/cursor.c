#include "trace/cursor.h"

#include "trace/characters.h"
#include "trace/number.h"

// Whether a failure at the current token should replace, or add to, the recorded failure.
static bool is_furthest(sp_cursor *cursor) {
    sp_failure *failure = &cursor->failure;
    if (cursor->at > failure->at) {
        failure->at = cursor->at;
        failure->refused = false;
        failure->expected_count = 0;
    }
    if (cursor->at < failure->at || failure->refused)
        return false;
    failure->keyword = cursor->keyword;
    return true;
}

bool sp_expect(sp_cursor *cursor, const char *what) {
    sp_failure *failure = &cursor->failure;
    if (is_furthest(cursor) && failure->expected_count < SP_MOST_EXPECTED) {
        failure->code = SP_CODE_BAD_ARGUMENT;
        failure->expected[failure->expected_count++] = what;
    }
    return false;
}

bool sp_refuse(sp_cursor *cursor, sp_code code, const char *format, ...) {
    if (!is_furthest(cursor))
        return false;
    cursor->failure.refused = true;
    cursor->failure.code = code;
    va_list arguments;
    va_start(arguments, format);
    SP_AUTOFREE char *refusal = sp_format_list(format, arguments);
    va_end(arguments);
    sp_string_append(sp_string_clear(&cursor->workspace->refusal), refusal);
    return false;
}

bool sp_refuse_name(sp_cursor *cursor, const char *kind, sp_slice name, const sp_names *names) {
    if (!is_furthest(cursor))
        return false;
    sp_refuse(cursor, SP_CODE_UNKNOWN_NAME, "there is no %s '%.*s'", kind, SP_QUOTE(name));
    sp_suggestion suggestion = {.word = name};
    if (cursor->workspace->suggests)
        sp_suggestion_search(&suggestion, names);
    sp_suggestion_append(&suggestion, &cursor->workspace->refusal);
    return false;
}

static sp_slice next_word(const char **words) {
    const char *from = *words;
    const char *to = from;
    while (*to && *to != '|')
        to++;
    *words = *to ? to + 1 : NULL;
    return sp_slice_between(from, to);
}

int sp_take_word(sp_cursor *cursor, const char *words) {
    const sp_token *token = sp_peek_kind(cursor, SP_TOKEN_WORD);
    const char *rest = token ? words : NULL;
    for (int i = 0; rest; i++) {
        if (sp_slice_equal_folded(token->text, next_word(&rest))) {
            sp_advance(cursor);
            return i;
        }
    }
    sp_expect(cursor, words);
    return -1;
}

static inline bool read_parameter(sp_cursor *cursor, const sp_parameter *parameter,
                                  sp_value *value) {
    const uint32_t start = cursor->at;
    value->token = start;
    value->word = parameter->words ? sp_take_word(cursor, parameter->words) : 0;
    value->given = value->word >= 0;
    if (value->given && parameter->type) {
        value->token = cursor->at;
        value->given = parameter->type->read(cursor, parameter->type, value);
    }
    if (!value->given)
        cursor->at = start;
    return value->given;
}

static void read_options(sp_cursor *cursor, const sp_parameter *options, sp_value *values) {
    for (int i = 0; sp_parameter_exists(&options[i]); i++)
        values[i].given = false;
    for (int i = 0; cursor->at < cursor->end && sp_parameter_exists(&options[i]);)
        i = !values[i].given && read_parameter(cursor, &options[i], &values[i]) ? 0 : i + 1;
}

bool sp_read_signature(sp_cursor *cursor, const sp_parameter *parameters, sp_value *values) {
    for (int i = 0; sp_parameter_exists(&parameters[i]); i++) {
        if (parameters[i].presence == SP_ANY_ORDER) {
            read_options(cursor, &parameters[i], &values[i]);
            break;
        }
        if (!read_parameter(cursor, &parameters[i], &values[i]) &&
            parameters[i].presence == SP_REQUIRED)
            return false;
    }
    return true;
}

#define NUMPY_SCALAR "is how NumPy shows a value; print float(x), or x.tolist() for an array"

static bool is_numpy_name(const char *at, const char *end) {
    return sp_starts_with(at, end, "np.") || sp_starts_with(at, end, "numpy.");
}

// A word directly followed by a bracket: np.float64(1.5) or array([1., 2., 3.]).
static const char *call_fault(const sp_token *word, const sp_token *bracket) {
    if (word->kind != SP_TOKEN_WORD || bracket->kind != SP_TOKEN_VECTOR ||
        !(bracket->flags & SP_TOKEN_JOINED))
        return NULL;
    if (sp_slice_equal(word->text, sp_slice_of("array")))
        return "is how NumPy shows an array; print x.tolist() in its place";
    return is_numpy_name(word->text.text, sp_slice_end(word->text)) ? NUMPY_SCALAR : NULL;
}

static bool is_dash_before_digits(const char *at, const char *end) {
    return sp_is_dash(at, end) && end - at > 3 && (sp_is_digit(at[3]) || at[3] == '.');
}

// 1.0D+02, 1.0d2 or 1D-3; not a name such as 3D1.
static bool has_d_exponent(sp_slice mantissa, const char *end) {
    const char *at = sp_slice_end(mantissa);
    if (end - at < 2 || sp_upper(*at) != 'D')
        return false;
    if (at[1] == '+' || at[1] == '-')
        return end - at > 2 && sp_is_digit(at[2]);
    return sp_is_digit(at[1]) && memchr(mantissa.text, '.', mantissa.length);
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

typedef SP_ARRAY(sp_slice) slice_list;

static void add_once(slice_list *list, sp_slice slice) {
    sp_each(held, list) {
        if (sp_slice_equal(*held, slice))
            return;
    }
    *sp_push(list) = slice;
}

static void explain_expected(const sp_failure *failure, const sp_token *found, sp_string *message) {
    slice_list choices = {0};
    for (int i = 0; i < failure->expected_count; i++)
        for (const char *rest = failure->expected[i]; rest;)
            add_once(&choices, next_word(&rest));
    sp_suggestion suggestion = {.word = found ? found->text : sp_slice_of("")};
    for (uint32_t i = 0; i < choices.count; i++) {
        sp_string_append(message, i == 0 ? "expected " : i + 1 < choices.count ? ", " : " or ");
        sp_string_append_slice(message, choices.items[i]);
        if (!sp_slice_equal_folded(suggestion.word, choices.items[i]))
            sp_suggestion_consider(&suggestion, choices.items[i]);
    }
    sp_release(&choices);
    if (!found) {
        sp_string_append(message, ", but the statement ends");
        return;
    }
    const char *quote = found->kind == SP_TOKEN_QUOTED ? "\"" : "";
    sp_string_append_format(message, ", not '%s%.*s%s'", quote, SP_QUOTE(found->text), quote);
    sp_suggestion_append(&suggestion, message);
}

void sp_explain_failure(sp_cursor *cursor, sp_string *message) {
    sp_failure *failure = &cursor->failure;
    cursor->at = failure->at;
    const sp_token *found = sp_peek(cursor);
    if (failure->keyword.length > 0)
        sp_string_append_format(message, "%.*s: ", SP_QUOTE(failure->keyword));
    sp_slice written;
    const char *notation = cursor->at > 0 ? sp_foreign_notation(cursor, &written) : NULL;
    if (found && found->kind == SP_TOKEN_UNCLOSED) {
        failure->code = SP_CODE_SYNTAX;
        sp_string_append_format(message, SP_NEVER_CLOSED, SP_QUOTE(found->text));
    } else if (notation) {
        failure->code = SP_CODE_BAD_ARGUMENT;
        sp_string_append_format(message, "'%.*s' %s", SP_QUOTE(written), notation);
    } else if (failure->refused) {
        sp_string_append(message, sp_string_text(&cursor->workspace->refusal));
    } else {
        explain_expected(failure, found, message);
    }
}
