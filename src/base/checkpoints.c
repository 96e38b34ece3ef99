#include "base/checkpoints.h"

bool sp_checkpoint_is_due(const sp_checkpoint_series *series, uint64_t work) {
    const uint64_t last = series->checkpoints.count > 0 ? sp_last(&series->checkpoints)->work : 0;
    return work / series->interval > last / series->interval;
}

void sp_checkpoint_add(sp_checkpoint_store *store, sp_checkpoint_series *series,
                       sp_checkpoint checkpoint) {
    const bool first = series->checkpoints.count == 0;
    if (first) {
        series->place = store->series.count;
        *sp_push(&store->series) = series;
    }
    checkpoint.bytes =
        series->type->size(checkpoint.state, first ? 0 : sp_last(&series->checkpoints)->time);
    store->bytes += checkpoint.bytes;
    *sp_push(&series->checkpoints) = checkpoint;
}

// Takes a series out of the store, and adds back the checkpoints that are still due, if `thinning`.
static void drop(sp_checkpoint_store *store, sp_checkpoint_series *series, bool thinning) {
    const uint32_t count = series->checkpoints.count;
    if (count == 0)
        return;
    sp_checkpoint_series *last = store->series.items[--store->series.count];
    store->series.items[series->place] = last;
    last->place = series->place;
    series->checkpoints.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sp_checkpoint checkpoint = series->checkpoints.items[i];
        store->bytes -= checkpoint.bytes;
        if (thinning && sp_checkpoint_is_due(series, checkpoint.work))
            sp_checkpoint_add(store, series, checkpoint);
        else
            series->type->destroy(checkpoint.state);
    }
}

void sp_checkpoints_trim(sp_checkpoint_store *store) {
    while (store->bytes > store->budget && store->series.count > 0)
        for (uint32_t i = store->series.count; i-- > 0;) {
            store->series.items[i]->interval *= 2;
            drop(store, store->series.items[i], true);
        }
}

void sp_checkpoint_try_add(sp_checkpoint_store *store, sp_checkpoint_series *series,
                           sp_checkpoint checkpoint) {
    sp_lock_acquire(&store->lock);
    if (store->bytes + series->type->size(checkpoint.state, 0) <= store->budget)
        sp_checkpoint_add(store, series, checkpoint);
    else
        series->type->destroy(checkpoint.state);
    sp_lock_release(&store->lock);
}

void sp_checkpoints_clear(sp_checkpoint_store *store, sp_checkpoint_series *series) {
    drop(store, series, false);
    sp_release(&series->checkpoints);
}
