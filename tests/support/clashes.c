#include "support/clashes.h"

#include "clash/finder.h"

replay *replay_with_clashes(const char *text, size_t chunk) {
    replay *run = replay_open((sp_trace_options){.keep_source = true});
    sp_clash_finder *finder = sp_clash_finder_create(run->trace);
    for (size_t left = strlen(text); left > 0;) {
        const size_t length = MIN(chunk, left);
        sp_trace_feed(run->trace, text, length);
        text += length;
        left -= length;
        while (left > 0 && sp_clash_finder_run(finder, 0))
            continue;
    }
    sp_trace_finish(run->trace);
    assert_false(sp_clash_finder_run(finder, INFINITY));
    sp_clash_finder_destroy(finder);
    return run;
}

clash_list *clashes_of(const replay *run) {
    clash_list *list = sp_new(clash_list, 1);
    list->count = sp_trace_clashes(run->trace, 0, list->items, SP_COUNT_OF(list->items));
    return list;
}
