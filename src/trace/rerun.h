// Notices a trace that starts again, as when a model writes a second replication to one pipe.
//
// The opening is the statements up to the first TIME, and a few after it. A rerun repeats them,
// from the top or from that TIME, and clashes with what they did the first time.
#pragma once

#include "siteplay/diagnostic.h"
#include "trace/lexer.h"

typedef struct sp_rerun {
    SP_ARRAY(uint32_t) opening; // a hash of each one's keyword and first argument
    uint32_t first_time;        // its number among them, from 1; 0 until it comes
    bool opened;                // the opening is all there
    uint32_t next, matched;     // where the repeat has got to, and after how many; 0 for none
    bool clashed;               // in this repeat
} sp_rerun;

typedef enum sp_rerun_verdict {
    SP_RERUN_RUN,
    SP_RERUN_SKIP, // it is part of a repeat that has been reported
    SP_RERUN_STOP, // the whole opening has come again
} sp_rerun_verdict;

// Follows each statement of the main stream, before it runs.
sp_rerun_verdict sp_rerun_follow(sp_rerun *rerun, const sp_token *tokens, uint32_t count);

// Whether an error from the statement being run comes of its being repeated.
bool sp_rerun_explains(const sp_rerun *rerun, sp_code code);
