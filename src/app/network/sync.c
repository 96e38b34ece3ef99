#include "app/network/sync.h"

#include "app/network/follower.h"
#include "app/network/leader.h"
#include "app/report.h"

#include <inttypes.h>

// Seconds. Announcements repeat so that a late follower learns how much there is to read.
static const double between_announcements = 1, between_reports = 0.1;

// State that is reset whenever the window shows another trace.
typedef struct sync_state {
    sp_playhead playhead;  // our own, or the leader's while we follow
    sp_playhead announced; // the playhead last sent to followers
    sp_transport imposed;  // the transport last taken from the leader
    sp_byte_log *byte_log; // what followers are sent; owned by the document
    bool has_imposed, caught_up, warned_of_include;
} sync_state;

typedef struct step_report {
    double when, time;
    uint64_t revision;
    sp_play_state state;
} step_report;

struct sp_sync {
    const sp_options *options;
    sp_leader *leader;
    sp_follower *follower;
    sp_leader_status leader_status; // holds a reference to its byte log
    sp_options joined;              // for the leader's latest trace
    sp_text connection_text;        // the connection's state, as last reported
    sync_state state;
    step_report reported;
};

sp_sync *sp_sync_open(const sp_options *options, void (*wake)(void), char **error) {
    sp_sync sync = {.options = options};
    if (options->share) {
        sync.leader = sp_leader_open(options->share, options->key, error);
        if (!sync.leader)
            return NULL;
        sp_log("sharing on %s", sp_leader_address(sync.leader));
        g_auto(GStrv) addresses = sp_leader_join_addresses(sync.leader);
        for (char **address = addresses; *address; address++)
            sp_log("others can watch with: siteplay --join %s", *address);
    }
    if (options->join) {
        sync.follower = sp_follower_open(options->join, options->key, wake, error);
        if (!sync.follower)
            return NULL;
    }
    return sp_duplicate(&sync, sizeof sync);
}

void sp_sync_close(sp_sync *sync) {
    sp_dispose(&sync->leader, sp_leader_close);
    sp_dispose(&sync->follower, sp_follower_close);
    sp_dispose(&sync->leader_status.revision.byte_log, sp_byte_log_release);
    free(sync);
}

const sp_options *sp_sync_take_trace(sp_sync *sync, bool *reload) {
    if (!sync->follower)
        return NULL;
    sp_trace_revision old = sync->leader_status.revision;
    sync->leader_status = sp_follower_status(sync->follower);
    sp_dispose(&old.byte_log, sp_byte_log_release);
    sp_trace_revision *revision = &sync->leader_status.revision;
    if (revision->id == old.id)
        return NULL;
    *reload = old.id == 0 || g_str_equal(old.name, revision->name);
    sync->joined = *sync->options;
    sync->joined.operand = revision->name;
    sync->joined.byte_log = revision->byte_log;
    sync->joined.sort = false; // the bytes come in the order that the leader read them
    sync->joined.realtime = revision->realtime;
    sync->joined.record = old.id == 0 ? sync->options->record : NULL;
    return &sync->joined;
}

void sp_sync_show_trace(sp_sync *sync, const char *name, sp_byte_log *byte_log) {
    sync->state = (sync_state){.announced.stamp = -INFINITY, .byte_log = byte_log};
    sync->reported = (step_report){.time = NAN};
    if (!sync->leader)
        return;
    sp_trace_revision revision = {.realtime = sync->options->realtime, .byte_log = byte_log};
    g_strlcpy(revision.name, name, sizeof revision.name);
    sp_leader_set_trace(sync->leader, revision);
}

// The live edge never falls behind the model, and never waits for the model.
static void run_own_edge(sp_sync *sync, const sp_shown_trace *shown, double now) {
    sp_playhead *own = &sync->state.playhead;
    const sp_progress *progress = &shown->progress;
    const double run = own->edge_speed > 0 ? sp_playhead_edge(own, shown->trace, now) : NAN;
    const bool running = sync->options->realtime && progress->started && !progress->finished;
    *own = (sp_playhead){.stamp = now,
                         .edge = running ? fmax(run, progress->end) : 0,
                         .edge_speed = running ? sync->options->speed : 0};
}

// A follower has a moving edge only once it has read all the bytes that the leader had.
static bool has_edge(sync_state *state, const sp_progress *progress) {
    const bool running = state->playhead.edge_speed > 0 && progress->started && !progress->finished;
    state->caught_up = running && (state->caught_up || progress->bytes >= state->playhead.bytes);
    return state->caught_up;
}

static bool refuse_steering(const sync_state *state, sp_ui *ui) {
    if (!state->has_imposed || (ui->transport.time == state->imposed.time &&
                                sp_transports_agree(&ui->transport, &state->imposed)))
        return false;
    sp_ui_notify(ui, "The leader has the playhead; the camera is yours");
    return true;
}

bool sp_sync_prepare(sp_sync *sync, sp_ui *ui, double now) {
    sync_state *state = &sync->state;
    sp_shown_trace *shown = &ui->shown;
    if (!sync->follower)
        run_own_edge(sync, shown, now);
    else if (sync->leader_status.state == SP_FOLLOWING)
        state->playhead = sync->leader_status.playhead;
    const bool refused = refuse_steering(state, ui);
    const bool had_edge = state->caught_up;
    if (has_edge(state, &shown->progress)) {
        shown->progress.end =
            fmax(shown->progress.end, sp_playhead_edge(&state->playhead, shown->trace, now));
        shown->quiet = false;
    } else if (had_edge && ui->transport.anchor == SP_ANCHOR_EDGE) {
        ui->transport.anchor = SP_ANCHOR_NONE; // the last motions play out
    }
    return refused || state->caught_up;
}

static bool set_label(sp_ui *ui, sp_text label, bool down) {
    const bool changed = !g_str_equal(ui->sync_label.text, label.text);
    ui->sync_label = label;
    ui->disconnected = down;
    return changed;
}

static bool report_include(sync_state *state, sp_ui *ui) {
    if (!ui->shown.progress.echo_lacks_file || state->warned_of_include)
        return false;
    state->warned_of_include = true;
    sp_ui_notify(ui, "%s uses INCLUDE inside a DEFINE, so followers cannot show it whole",
                 ui->shown.name);
    sp_log("%s", ui->notice);
    return true;
}

static bool lead_followers(sp_sync *sync, sp_ui *ui) {
    sync_state *state = &sync->state;
    const sp_progress *progress = &ui->shown.progress;
    sp_playhead *own = &state->playhead;
    own->transport = ui->transport;
    own->bytes = sp_byte_log_length(state->byte_log);
    // A follower may receive more of the trace before the announcement that the wait is over.
    own->transport.held |= sp_transport_state(&ui->transport, progress) == SP_WAITING;
    const bool must_announce =
        own->stamp - state->announced.stamp > between_announcements ||
        !sp_playhead_is_predicted(&state->announced, own, ui->shown.trace, progress);
    if (must_announce) {
        state->announced = *own;
        sp_leader_announce(sync->leader, *own);
    }
    if (must_announce || !progress->finished)
        sp_leader_wake(sync->leader);
    const bool relabelled =
        set_label(ui, sp_print("shared with %u", sp_leader_followers(sync->leader)), false);
    return report_include(state, ui) || relabelled;
}

static char *describe_connection(const sp_sync *sync) {
    const char *address = sync->options->join;
    const sp_leader_status *leader_status = &sync->leader_status;
    if (leader_status->state == SP_FOLLOWING)
        return sp_format("following %s", address);
    if (!*leader_status->failure)
        return sp_format("connecting to %s", address);
    return sp_format("%s %s (%s); trying again",
                     leader_status->state == SP_LOST ? "lost" : "cannot join", address,
                     leader_status->failure);
}

static bool report_connection(sp_sync *sync, sp_ui *ui) {
    static const char *const labels[] = {
        [SP_CONNECTING] = "connecting", [SP_FOLLOWING] = "following", [SP_LOST] = "lost"};
    const bool down = sync->leader_status.state != SP_FOLLOWING;
    SP_AUTOFREE char *text = describe_connection(sync);
    const sp_text announced = sp_print("%s", text);
    set_label(ui, sp_print("%s", labels[sync->leader_status.state]), down);
    if (g_str_equal(announced.text, sync->connection_text.text))
        return false;
    sync->connection_text = announced;
    sp_log("%s", text);
    sp_ui_notify(ui, "%c%s", g_ascii_toupper(text[0]), text + 1);
    if (sync->leader_status.state == SP_CONNECTING)
        ui->notice_until = INFINITY;
    return true;
}

// Without a leader the user controls the playhead, which keeps its motion.
static bool follow_leader(sp_sync *sync, sp_ui *ui, double now) {
    sync_state *state = &sync->state;
    const sp_transport before = ui->transport;
    state->has_imposed = sync->leader_status.state == SP_FOLLOWING;
    if (state->has_imposed)
        ui->transport = state->imposed =
            sp_playhead_predict(&state->playhead, ui->shown.trace, &ui->shown.progress, now);
    return report_connection(sync, ui) || !sp_transports_agree(&before, &ui->transport);
}

bool sp_sync_update(sp_sync *sync, sp_ui *ui, double now) {
    const sp_progress *progress = &ui->shown.progress;
    if (sync->state.caught_up && ui->transport.anchor == SP_ANCHOR_NONE && !ui->transport.held &&
        sp_transport_state(&ui->transport, progress) == SP_WAITING)
        sp_transport_to_end(&ui->transport, progress);
    return sync->leader ? lead_followers(sync, ui) : sync->follower && follow_leader(sync, ui, now);
}

bool sp_sync_is_moving(const sp_sync *sync, const sp_ui *ui) {
    return sync->state.caught_up && ui->transport.anchor == SP_ANCHOR_EDGE;
}

void sp_sync_report(sp_sync *sync, const sp_ui *ui, double now) {
    const sp_options *options = sync->options;
    if (!options->stats || !(options->share || options->join || options->realtime))
        return;
    const sp_progress *progress = &ui->shown.progress;
    const step_report *last = &sync->reported;
    const step_report next = {now, ui->transport.time, progress->revision,
                              sp_transport_state(&ui->transport, progress)};
    if (next.state == last->state &&
        ((next.time == last->time && next.revision == last->revision) ||
         now - last->when < between_reports))
        return;
    sync->reported = next;
    const sp_skew_estimate skew = sync->leader_status.skew;
    const sp_text estimate = sp_print(" offset=%.4f delay=%.4f", skew.offset, skew.delay);
    g_printerr("step clock=%.4f time=%.17gs state=%s hash=%016" PRIx64 "%s\n", now, next.time,
               sp_play_state_name(next.state), sp_frame_hash(ui->shown.frame),
               sync->state.has_imposed ? estimate.text : "");
}
