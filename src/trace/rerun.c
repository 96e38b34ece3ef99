#include "trace/rerun.h"

// A TIME that goes back is often a slip, after which the trace plays on. So nothing is skipped
// until a few statements have matched.
enum { AFTER_FIRST_TIME = 3, SURE_AFTER = 2 };

// Replications differ in their seed, and in the later arguments that they draw at random.
static uint32_t gist_of(const sp_token *tokens, uint32_t count) {
    const sp_slice keyword = tokens[0].text;
    uint32_t hash = (uint32_t)keyword.length << 8 | (uint8_t)*tokens[0].at;
    if (count < 2 || sp_slice_is(keyword, "SEED"))
        return hash;
    for (size_t i = 0; i < tokens[1].text.length; i++)
        hash = 33 * hash + (uint8_t)tokens[1].text.text[i];
    return hash;
}

static void start_repeat(sp_rerun *rerun, uint32_t gist) {
    const bool from_top = gist == rerun->opening.items[0];
    const bool from_time = gist == rerun->opening.items[rerun->first_time - 1];
    rerun->next = from_top ? 1 : from_time ? rerun->first_time : 0;
    rerun->matched = rerun->next > 0;
    rerun->clashed = false;
}

static void extend_opening(sp_rerun *rerun, const sp_token *keyword, uint32_t gist) {
    *sp_push(&rerun->opening) = gist;
    if (!rerun->first_time && sp_slice_is(keyword->text, "TIME"))
        rerun->first_time = rerun->opening.count;
    rerun->opened =
        rerun->first_time && rerun->opening.count == rerun->first_time + AFTER_FIRST_TIME;
}

sp_rerun_verdict sp_rerun_follow(sp_rerun *rerun, const sp_token *tokens, uint32_t count) {
    const uint32_t gist = gist_of(tokens, count);
    if (!rerun->opened) {
        // A short replication may be all opening.
        rerun->opened = rerun->first_time > 1 && gist == rerun->opening.items[0];
        if (!rerun->opened) {
            extend_opening(rerun, tokens, gist);
            return SP_RERUN_RUN;
        }
    }
    // The first TIME may well come again while the clock is still there.
    const bool suspect = rerun->clashed || (rerun->matched > 0 && rerun->next < rerun->first_time);
    const bool goes_on =
        suspect && rerun->next < rerun->opening.count && gist == rerun->opening.items[rerun->next];
    if (!goes_on) {
        start_repeat(rerun, gist);
        return SP_RERUN_RUN;
    }
    rerun->next++;
    if (++rerun->matched <= SURE_AFTER || !rerun->clashed)
        return SP_RERUN_RUN;
    // Random draws may part the replications as soon as the clock has started.
    return rerun->next >= rerun->first_time ? SP_RERUN_STOP : SP_RERUN_SKIP;
}

bool sp_rerun_explains(const sp_rerun *rerun, sp_code code) {
    return rerun->matched > 0 && (code == SP_CODE_NAME_IN_USE || code == SP_CODE_OUT_OF_ORDER ||
                                  code == SP_CODE_TIME_GOES_BACK);
}
