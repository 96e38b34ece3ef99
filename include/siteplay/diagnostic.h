// What is wrong with a trace, and where.
#ifndef SITEPLAY_DIAGNOSTIC_H
#define SITEPLAY_DIAGNOSTIC_H

#include <stdbool.h>
#include <stdint.h>

typedef enum sp_severity { SP_WARNING, SP_ERROR } sp_severity;

// Later releases add codes at the end.
typedef enum sp_code {
    SP_CODE_SYNTAX,
    SP_CODE_ENCODING,
    SP_CODE_CUT_SHORT,
    SP_CODE_MISSING_SEMICOLON,
    SP_CODE_UNKNOWN_STATEMENT,
    SP_CODE_BAD_ARGUMENT,
    SP_CODE_DECIMAL_COMMA,
    SP_CODE_OUT_OF_RANGE,
    SP_CODE_UNKNOWN_NAME,
    SP_CODE_NAME_IN_USE,
    SP_CODE_OUT_OF_ORDER,
    SP_CODE_TIME_GOES_BACK,
    SP_CODE_ATTACHMENT_CYCLE,
    SP_CODE_WRONG_OBJECT,
    SP_CODE_LIMIT,
    SP_CODE_BAD_FILE,
    SP_CODE_OUT_OF_REACH,
    // The findings of `check_motion`.
    SP_CODE_JUMP,
    SP_CODE_MOTION_CUT_SHORT,
    SP_CODE_TOO_FAST,
    SP_CODE_OVERLAP,
    SP_CODE_SPILL,
    SP_CODE_SHORTFALL,
    SP_CODE_STREAM_MISSES,
    SP_CODE_NOMINAL_LOAD,
    SP_CODE_NO_FREE_SERVER,
    SP_CODE_NOT_ARRIVED,
    SP_CODE_NO_WAY,    // an error, and no finding
    SP_CODE_CLEARANCE, // these three are the clashes, which only the program finds
    SP_CODE_KEEPOUT,
    SP_CODE_PASSES_THROUGH,
} sp_code;

typedef struct sp_diagnostic {
    sp_severity severity;
    sp_code code;
    const char *file;
    uint64_t line, column; // from 1; the column counts characters
    const char *message;   // printable UTF-8, as is the excerpt
    const char *excerpt;   // the line, or the stretch of it around the column
    int caret;             // how many terminal cells of the excerpt come before the column
    double time;           // the trace's clock, in seconds
    uint32_t object;       // the sp_id of the object that a finding is about, or SP_NO_ID
    uint32_t other;        // the second object of a finding, or SP_NO_ID
    const char *names[2];  // of `object` and `other`, or NULL; they last as long as the trace
    bool is_finding;
    bool has_points;
    double distance;     // of a jump, or the least in a clash, in metres; otherwise NAN
    double points[2][3]; // of a clash: the nearest point of each object, placed as in a frame
} sp_diagnostic;

#endif
