#include "engine/replay.h"

#include "engine/trace_state.h"

void sp_trace_record(sp_trace *trace, sp_answers *answers) {
    sp_library_record(trace->scene->library, answers);
}

void sp_trace_replay(sp_trace *trace, sp_answers *answers) {
    sp_library_replay(trace->scene->library, answers);
}

void sp_trace_count_finding(sp_trace *trace) {
    trace->warnings++;
}

char **sp_trace_file_names(sp_trace *trace) {
    return sp_library_names(trace->scene->library);
}
