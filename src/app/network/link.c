#include "app/network/link.h"

#include "app/network/follower.h"
#include "app/network/leader.h"
#include "app/network/playhead.h"
#include "app/report.h"

#include <glib.h>
#include <inttypes.h>

// Seconds. News is repeated so that a late follower learns how much there is to read.
static const double between_announcements = 1, between_reports = 0.1;

// What is known of the trace that the window shows.
typedef struct showing {
    sp_playhead playhead; // our own, or the leader's while we follow
    sp_playhead told;     // the last that followers were sent
    sp_transport imposed; // the last that was taken from the leader
    sp_tape *tape;        // what followers are sent; the document owns it
    bool has_imposed, caught_up, told_of_include;
} showing;

typedef struct report {
    double when, time;
    uint64_t revision;
    sp_play_state state;
} report;

struct sp_link {
    const sp_options *options;
    sp_leader *leader;
    sp_follower *follower;
    sp_news news;       // it holds a share of its tape
    sp_options joined;  // for the leader's latest trace
    sp_text connection; // what the user was last told of it
    showing shown;
    report reported;
};

sp_link *sp_link_open(const sp_options *options, void (*wake)(void), char **error) {
    sp_link link = {.options = options};
    if (options->share) {
        link.leader = sp_leader_open(options->share, options->key, error);
        if (!link.leader)
            return NULL;
        sp_say("sharing on %s", sp_leader_address(link.leader));
        g_auto(GStrv) invitations = sp_leader_invitations(link.leader);
        for (char **address = invitations; *address; address++)
            sp_say("others can watch with: siteplay --join %s", *address);
    }
    if (options->join) {
        link.follower = sp_follower_open(options->join, options->key, wake, error);
        if (!link.follower)
            return NULL;
    }
    return sp_duplicate(&link, sizeof link);
}

void sp_link_close(sp_link *link) {
    sp_dispose(&link->leader, sp_leader_close);
    sp_dispose(&link->follower, sp_follower_close);
    sp_dispose(&link->news.edition.tape, sp_tape_release);
    free(link);
}

const sp_options *sp_link_take_trace(sp_link *link, bool *reload) {
    if (!link->follower)
        return NULL;
    sp_edition old = link->news.edition;
    link->news = sp_follower_news(link->follower);
    sp_dispose(&old.tape, sp_tape_release);
    sp_edition *edition = &link->news.edition;
    if (edition->id == old.id)
        return NULL;
    *reload = old.id == 0 || g_str_equal(old.name, edition->name);
    link->joined = *link->options;
    link->joined.subject = edition->name;
    link->joined.tape = edition->tape;
    link->joined.sort = false; // it comes in the order that the leader read it
    link->joined.realtime = edition->realtime;
    link->joined.record = old.id == 0 ? link->options->record : NULL;
    return &link->joined;
}

void sp_link_show_trace(sp_link *link, const char *name, sp_tape *tape) {
    link->shown = (showing){.told.stamp = -INFINITY, .tape = tape};
    link->reported = (report){.time = NAN};
    if (!link->leader)
        return;
    sp_edition edition = {.realtime = link->options->realtime, .tape = tape};
    g_strlcpy(edition.name, name, sizeof edition.name);
    sp_leader_offer(link->leader, edition);
}

// The edge never falls behind the model, and never waits for it.
static void run_own_edge(sp_link *link, const sp_subject *subject, double now) {
    sp_playhead *own = &link->shown.playhead;
    const sp_progress *progress = &subject->progress;
    const double run = own->edge_speed > 0 ? sp_playhead_edge(own, subject->trace, now) : NAN;
    const bool running = link->options->realtime && progress->started && !progress->finished;
    *own = (sp_playhead){.stamp = now,
                         .edge = running ? fmax(run, progress->end) : 0,
                         .edge_speed = running ? link->options->speed : 0};
}

// Until a follower has read what the leader had, the rest of the trace is not late but on its way.
static bool has_edge(showing *shown, const sp_progress *progress) {
    const bool running = shown->playhead.edge_speed > 0 && progress->started && !progress->finished;
    shown->caught_up = running && (shown->caught_up || progress->bytes >= shown->playhead.bytes);
    return shown->caught_up;
}

static bool refuse_steering(const showing *shown, sp_ui *ui) {
    if (!shown->has_imposed || (ui->transport.time == shown->imposed.time &&
                                sp_transports_agree(&ui->transport, &shown->imposed)))
        return false;
    sp_ui_notify(ui, "The leader has the playhead; the camera is yours");
    return true;
}

bool sp_link_prepare(sp_link *link, sp_ui *ui, double now) {
    showing *shown = &link->shown;
    sp_subject *subject = &ui->subject;
    if (!link->follower)
        run_own_edge(link, subject, now);
    else if (link->news.state == SP_FOLLOWING)
        shown->playhead = link->news.playhead;
    const bool refused = refuse_steering(shown, ui);
    const bool had_edge = shown->caught_up;
    if (has_edge(shown, &subject->progress)) {
        subject->progress.end =
            fmax(subject->progress.end, sp_playhead_edge(&shown->playhead, subject->trace, now));
        subject->quiet = false;
    } else if (had_edge && ui->transport.anchor == SP_ANCHOR_EDGE) {
        ui->transport.anchor = SP_ANCHOR_NONE; // the last motions play out
    }
    return refused || shown->caught_up;
}

static bool set_label(sp_ui *ui, sp_text label, bool down) {
    const bool changed = !g_str_equal(ui->link.text, label.text);
    ui->link = label;
    ui->link_down = down;
    return changed;
}

static bool tell_of_include(showing *shown, sp_ui *ui) {
    if (!ui->subject.progress.echo_lacks_file || shown->told_of_include)
        return false;
    shown->told_of_include = true;
    sp_ui_notify(ui, "%s uses INCLUDE inside a DEFINE, so followers cannot show it whole",
                 ui->subject.name);
    sp_say("%s", ui->notice);
    return true;
}

static bool lead(sp_link *link, sp_ui *ui) {
    showing *shown = &link->shown;
    const sp_progress *progress = &ui->subject.progress;
    sp_playhead *own = &shown->playhead;
    own->transport = ui->transport;
    own->bytes = sp_tape_length(shown->tape);
    // A follower may get more of the trace before it hears that the wait for that is over.
    own->transport.held |= sp_transport_state(&ui->transport, progress) == SP_WAITING;
    const bool is_news = own->stamp - shown->told.stamp > between_announcements ||
                         !sp_playhead_foretells(&shown->told, own, ui->subject.trace, progress);
    if (is_news) {
        shown->told = *own;
        sp_leader_announce(link->leader, *own);
    }
    if (is_news || !progress->finished)
        sp_leader_nudge(link->leader);
    const bool relabelled =
        set_label(ui, sp_print("shared with %u", sp_leader_followers(link->leader)), false);
    return tell_of_include(shown, ui) || relabelled;
}

static char *describe_connection(const sp_link *link) {
    const char *address = link->options->join;
    const sp_news *news = &link->news;
    if (news->state == SP_FOLLOWING)
        return sp_format("following %s", address);
    if (!*news->trouble)
        return sp_format("connecting to %s", address);
    return sp_format("%s %s (%s); trying again", news->state == SP_LOST ? "lost" : "cannot join",
                     address, news->trouble);
}

static bool tell_of_connection(sp_link *link, sp_ui *ui) {
    static const char *const labels[] = {
        [SP_CONNECTING] = "connecting", [SP_FOLLOWING] = "following", [SP_LOST] = "lost"};
    const bool down = link->news.state != SP_FOLLOWING;
    SP_AUTOFREE char *text = describe_connection(link);
    const sp_text told = sp_print("%s", text);
    set_label(ui, sp_print("%s", labels[link->news.state]), down);
    if (g_str_equal(told.text, link->connection.text))
        return false;
    link->connection = told;
    sp_say("%s", text);
    sp_ui_notify(ui, "%c%s", g_ascii_toupper(text[0]), text + 1);
    if (link->news.state == SP_CONNECTING)
        ui->notice_until = INFINITY;
    return true;
}

// Without a leader the playhead is the user's, and goes on as it was going.
static bool follow(sp_link *link, sp_ui *ui, double now) {
    showing *shown = &link->shown;
    const sp_transport before = ui->transport;
    shown->has_imposed = link->news.state == SP_FOLLOWING;
    if (shown->has_imposed)
        ui->transport = shown->imposed =
            sp_playhead_predict(&shown->playhead, ui->subject.trace, &ui->subject.progress, now);
    return tell_of_connection(link, ui) || !sp_transports_agree(&before, &ui->transport);
}

bool sp_link_keep_step(sp_link *link, sp_ui *ui, double now) {
    const sp_progress *progress = &ui->subject.progress;
    if (link->shown.caught_up && ui->transport.anchor == SP_ANCHOR_NONE && !ui->transport.held &&
        sp_transport_state(&ui->transport, progress) == SP_WAITING)
        sp_transport_to_end(&ui->transport, progress);
    return link->leader ? lead(link, ui) : link->follower && follow(link, ui, now);
}

bool sp_link_is_moving(const sp_link *link, const sp_ui *ui) {
    return link->shown.caught_up && ui->transport.anchor == SP_ANCHOR_EDGE;
}

void sp_link_report(sp_link *link, const sp_ui *ui, double now) {
    const sp_options *options = link->options;
    if (!options->stats || !(options->share || options->join || options->realtime))
        return;
    const sp_progress *progress = &ui->subject.progress;
    const report *last = &link->reported;
    const report next = {now, ui->transport.time, progress->revision,
                         sp_transport_state(&ui->transport, progress)};
    if (next.state == last->state &&
        ((next.time == last->time && next.revision == last->revision) ||
         now - last->when < between_reports))
        return;
    link->reported = next;
    const sp_skew_estimate skew = link->news.skew;
    const sp_text estimate = sp_print(" offset=%.4f delay=%.4f", skew.offset, skew.delay);
    g_printerr("step clock=%.4f time=%.17gs state=%s hash=%016" PRIx64 "%s\n", now, next.time,
               sp_play_state_name(next.state), sp_frame_hash(ui->subject.frame),
               link->shown.has_imposed ? estimate.text : "");
}
