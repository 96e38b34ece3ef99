#include "trace/replication.h"

// A TIME that goes back is often a slip, after which the trace plays on. So nothing is skipped
// until a few statements have matched.
enum { AFTER_FIRST_TIME = 3, SURE_AFTER = 2 };

// Replications differ in their seed, and in the later arguments that they draw at random.
static uint32_t fingerprint_of(const sp_token *tokens, uint32_t count) {
    const sp_slice keyword = tokens[0].text;
    uint32_t hash = (uint32_t)keyword.length << 8 | (uint8_t)*tokens[0].at;
    if (count < 2 || sp_slice_is(keyword, "SEED"))
        return hash;
    for (size_t i = 0; i < tokens[1].text.length; i++)
        hash = 33 * hash + (uint8_t)tokens[1].text.text[i];
    return hash;
}

static void start_repeat(sp_replication *replication, uint32_t fingerprint) {
    const bool from_top = fingerprint == replication->opening.items[0];
    const bool from_time = fingerprint == replication->opening.items[replication->first_time - 1];
    replication->next = from_top ? 1 : from_time ? replication->first_time : 0;
    replication->matched = replication->next > 0;
    replication->clashed = false;
}

static void extend_opening(sp_replication *replication, const sp_token *keyword,
                           uint32_t fingerprint) {
    *sp_push(&replication->opening) = fingerprint;
    if (!replication->first_time && sp_slice_is(keyword->text, "TIME"))
        replication->first_time = replication->opening.count;
    replication->opened = replication->first_time &&
                          replication->opening.count == replication->first_time + AFTER_FIRST_TIME;
}

sp_replication_action sp_replication_check(sp_replication *replication, const sp_token *tokens,
                                           uint32_t count) {
    const uint32_t fingerprint = fingerprint_of(tokens, count);
    if (!replication->opened) {
        // A short replication may be all opening.
        replication->opened =
            replication->first_time > 1 && fingerprint == replication->opening.items[0];
        if (!replication->opened) {
            extend_opening(replication, tokens, fingerprint);
            return SP_REPLICATION_RUN;
        }
    }
    // The first TIME may well come again while the clock still shows that time.
    const bool suspect = replication->clashed ||
                         (replication->matched > 0 && replication->next < replication->first_time);
    const bool goes_on = suspect && replication->next < replication->opening.count &&
                         fingerprint == replication->opening.items[replication->next];
    if (!goes_on) {
        start_repeat(replication, fingerprint);
        return SP_REPLICATION_RUN;
    }
    replication->next++;
    if (++replication->matched <= SURE_AFTER || !replication->clashed)
        return SP_REPLICATION_RUN;
    // Random draws may make the replications differ as soon as the clock has started.
    return replication->next >= replication->first_time ? SP_REPLICATION_STOP : SP_REPLICATION_SKIP;
}

bool sp_replication_explains(const sp_replication *replication, sp_code code) {
    return replication->matched > 0 &&
           (code == SP_CODE_NAME_IN_USE || code == SP_CODE_OUT_OF_ORDER ||
            code == SP_CODE_TIME_GOES_BACK);
}
