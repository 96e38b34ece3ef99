// Detects a trace that starts again, as when a model writes a second replication to one pipe.
//
// The opening is the statements up to the first TIME, and a few more. A second replication repeats
// the opening, from the top or from that TIME, and clashes with the first, as by reusing a name.
#pragma once

#include "siteplay/diagnostic.h"
#include "trace/lexer.h"

typedef struct sp_replication {
    SP_ARRAY(uint32_t) opening; // a hash of each statement's keyword and first argument
    uint32_t first_time;        // the first TIME's position in `opening`, from 1; 0 until then
    bool opened;                // the opening is complete
    uint32_t next, matched;     // the repeat's position in `opening`, and its length; or 0
    bool clashed;               // the current repeat has caused an error
} sp_replication;

typedef enum sp_replication_action {
    SP_REPLICATION_RUN,
    SP_REPLICATION_SKIP, // the statement is part of a repeat that has been reported
    SP_REPLICATION_STOP, // the whole opening has come again
} sp_replication_action;

// Call before each statement of the main stream runs.
sp_replication_action sp_replication_check(sp_replication *replication, const sp_token *tokens,
                                           uint32_t count);

// Whether an error from the statement being run is due to the repeat.
bool sp_replication_explains(const sp_replication *replication, sp_code code);
