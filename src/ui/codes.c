#include "ui/codes.h"

#include "base/text.h"

#define CODE(name)                                                                                 \
    case SP_CODE_##name: return #name

// With no default, the compiler warns of a code that is missing.
static const char *constant_name(sp_code code) {
    switch (code) {
        CODE(SYNTAX);
        CODE(ENCODING);
        CODE(CUT_SHORT);
        CODE(MISSING_SEMICOLON);
        CODE(UNKNOWN_STATEMENT);
        CODE(BAD_ARGUMENT);
        CODE(DECIMAL_COMMA);
        CODE(OUT_OF_RANGE);
        CODE(UNKNOWN_NAME);
        CODE(NAME_IN_USE);
        CODE(OUT_OF_ORDER);
        CODE(TIME_GOES_BACK);
        CODE(ATTACHMENT_CYCLE);
        CODE(WRONG_OBJECT);
        CODE(LIMIT);
        CODE(BAD_FILE);
        CODE(OUT_OF_REACH);
        CODE(JUMP);
        CODE(MOTION_CUT_SHORT);
        CODE(TOO_FAST);
        CODE(OVERLAP);
        CODE(SPILL);
        CODE(SHORTFALL);
        CODE(STREAM_MISSES);
        CODE(NOMINAL_LOAD);
        CODE(NO_FREE_SERVER);
        CODE(NOT_ARRIVED);
        CODE(NO_WAY);
        CODE(CLEARANCE);
        CODE(KEEPOUT);
        CODE(PASSES_THROUGH);
    }
    return "";
}

char *sp_code_name(sp_code code) {
    char *name = sp_lower_case_text(constant_name(code));
    for (char *at = name; (at = strchr(at, '_'));)
        *at = '-';
    return name;
}
