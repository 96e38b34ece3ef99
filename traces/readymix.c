// Mixer trucks bring concrete through traffic to a tower crane, which places it by the bucket in
// three pile caps. Send them too often and they queue; too seldom, and the crane stands idle.
//
//     cc -I include traces/readymix.c -lm -o readymix
//     ./readymix [--live] [--seed N] [--every MINUTES] | siteplay -
//
// Times are seconds. The trace goes to standard output, and the results to standard error.
#include "siteplay/emit.h"

#include <math.h>
#include <stdint.h>
#include <threads.h>

enum { CAPS = 3, BUCKETS_IN_CAP = 18, BUCKETS_IN_MIXER = 6 };
enum { MIXERS = CAPS * BUCKETS_IN_CAP / BUCKETS_IN_MIXER, PLACES_IN_LINE = 5 };
enum { STREET_TIME = 14, LINE_TIME = 16, PULL_IN_TIME = 14, VIEW_RATIO = 5 };

typedef struct site {
    sp_emitter trace;
    bool live;
    uint64_t random;
    double now;
    double arrivals[MIXERS]; // at the end of the street, in order
    int arrived, pulled_in;  // how many mixers have
    double bay_free;         // when the next may pull in; INFINITY while that is not known
    double bay_ready;        // when the one that pulled in last stood still
    int buckets;
    double crane_idle, mixers_waited;
} site;

static const char layout[] =
    "CLASS Crane tower-crane; CLASS Bucket concrete-bucket; CLASS Mixer mixer-truck;\n"
    "CLASS Form formwork; CLASS Level box SIZE (6,1,3) COLOR \"#8f8f8b\"; CLASS Tower building;\n"
    "CLASS Cabin site-cabin; CLASS Worker concreter; CLASS Tree tree; CLASS Fence fence;\n"
    "SET CLASS Mixer RGP 3; SET CLASS Mixer MAXSPEED 14;\n"
    "SET CLASS Mixer FORECLEARANCE 5.5; SET CLASS Mixer AFTCLEARANCE 5.5;\n"
    "PATH Street (-110,0,-70) (-110,0,-20) (-103,0,4) (-84,0,12) (-70,0,12) SMOOTH;\n"
    "PATH Yard (-70,0,12) (-2,0,12); QUEUE Gate (-2,0,12) (-70,0,12);\n"
    "PATH Bay (-2,0,12) (22,0,12);\n"
    "PATH Exit (22,0,12) (40,0,12) (58,0,4) (64,0,-20) (64,0,-70) SMOOTH;\n"
    "SET PATH Street WIDTH 6; SET PATH Yard WIDTH 6; SET PATH Bay WIDTH 6; SET PATH Exit WIDTH 6;\n"
    "STATECOLOR driving \"#2a6cb0\"; STATECOLOR waiting \"#d6302b\";\n"
    "STATECOLOR filling \"#f2b01e\"; STATECOLOR swinging \"#2f9d5b\";\n"
    "STATECOLOR pouring \"#e8691f\"; STATECOLOR discharging \"#8e6bbf\";\n"
    "VIEWPOINT Bay (8,6,26) (18,2,11); VIEWPOINT Caps (14,11,17) (0,1,0);\n"
    "CAMERA (-24,22,68) (0,15,-2);\n"
    "DEFINE STAND name class at heading=0 {\n"
    "  CREATE $name $class; PLACE $name AT $at; HORIZORIENT $name $heading;\n"
    "}\n"
    "STAND Crane Crane (2,0,-17); STAND PhaseOne Tower (-8,0,-62);\n"
    "STAND Office Cabin (22,0,-20); STAND Store Cabin (30,0,-20);\n"
    "STAND Slinger Worker (16,0,8) -90; STAND Ganger Worker (5.5,0,-3) -120;\n"
    "CREATE Bucket Bucket; ATTACH Bucket Crane:hook (0,-2.2,0); HOOKTO Crane (16.8,8,12) 0;\n"
    "FUZZYOBJECT Charge; CONCRETE Charge; PLACE Charge AT (17.55,1.5,12); SETSINK Charge 0.9;\n"
    "SETSOURCE Charge SPHERE (0,0,0) 0.1; SETVELOCITY Charge BLOB (-1.8,-0.4,0) 0.1;\n"
    "FUZZYOBJECT Pour; CONCRETE Pour; ATTACH Pour Bucket:outlet;\n"
    "SETSOURCE Pour DISC (0,0,0) (0,1,0) 0.16; SETVELOCITY Pour BLOB (0,-1,0) 0.25;\n"
    "STAT Placed 0 UNIT \"m³\"";

// Knuth's 64-bit linear congruential generator.
static double uniform(site *model) {
    model->random = model->random * 6364136223846793005U + 1442695040888963407U;
    return (double)(model->random >> 11) / 0x1p53;
}

static double triangular(site *model, double least, double likeliest, double most) {
    const double share = uniform(model);
    const double range = most - least;
    return share * range < likeliest - least
               ? least + sqrt(share * range * (likeliest - least))
               : most - sqrt((1 - share) * range * (most - likeliest));
}

static double cap_x(int cap) {
    return 11.0 * (cap - 1);
}

static void lay_out(site *model) {
    sp_emitter *trace = &model->trace;
    sp_emit(trace, 0, "VIEWRATIO %d", VIEW_RATIO);
    sp_emit(trace, 0, layout);
    for (int i = 0; i < CAPS; i++) {
        sp_emit(trace, 0, "STAND Cap%d Form (%g,0,0)", i, cap_x(i));
        sp_emit(trace, 0, "CREATE Level%d Level; ATTACH Level%d Cap%d (0,-0.99,0)", i, i, i);
    }
    for (int i = 0; i < 28; i++)
        sp_emit(trace, 0, "STAND Fence%d Fence (%g,0,-30)", i, 3.6 * i - 50);
    for (int i = 0; i < 7; i++)
        sp_emit(trace, 0, "STAND Tree%d Tree (%d,0,%d) %d", i, 10 * i - 10, -38 - i % 3 * 5,
                50 * i);
}

// The plant sends one at fixed intervals. They keep their order on the road.
static void plan_deliveries(site *model, double interval) {
    for (int i = 1; i < MIXERS; i++) {
        const double delay = 60 * triangular(model, -5, 0, 9);
        model->arrivals[i] = fmax(i * interval + delay, model->arrivals[i - 1] + LINE_TIME);
    }
}

// A mixer is held off the site while the line is full.
static double next_arrival(const site *model) {
    const bool room = model->arrived - model->pulled_in < PLACES_IN_LINE;
    return model->arrived < MIXERS && room ? fmax(model->arrivals[model->arrived], model->now)
                                           : INFINITY;
}

static double time_in_line(const site *model, int mixer) {
    return model->arrivals[mixer] + STREET_TIME + LINE_TIME;
}

static double next_pull_in(const site *model) {
    return model->pulled_in < model->arrived
               ? fmax(time_in_line(model, model->pulled_in), model->bay_free)
               : INFINITY;
}

static void arrive(site *model) {
    model->mixers_waited += model->now - model->arrivals[model->arrived];
    model->arrivals[model->arrived] = model->now;
    const int n = ++model->arrived;
    sp_emitter *trace = &model->trace;
    sp_emit(trace, model->now, "CREATE M%d Mixer; LABEL M%d M%d; STATE M%d driving", n, n, n, n);
    sp_emit(trace, model->now, "MOVE M%d Street %d; ROTATE M%d:drum ROLL 720000 6h", n, STREET_TIME,
            n);
    sp_emit(trace, model->now, "AFTER %d JOIN M%d Gate %d", STREET_TIME, n, LINE_TIME);
    sp_emit(trace, model->now, "AFTER %d STATE M%d waiting", STREET_TIME + LINE_TIME, n);
}

static void pull_in(site *model) {
    model->mixers_waited += model->now - time_in_line(model, model->pulled_in);
    model->bay_free = INFINITY;
    model->bay_ready = model->now + PULL_IN_TIME;
    const int n = ++model->pulled_in;
    sp_emit(&model->trace, model->now, "STATE M%d discharging; MOVE M%d Bay %d", n, n,
            PULL_IN_TIME);
}

// While it is watched live, the clock goes no faster than the picture.
static void set_clock(site *model, double time) {
    while (model->live && model->now < time) {
        thrd_sleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
        model->now = fmin(model->now + 0.05 * VIEW_RATIO, time);
        model->live = sp_emit_time(&model->trace, model->now);
    }
    model->now = time;
}

// Runs the mixers' next event, if that is due by `limit`.
static bool run_traffic(site *model, double limit) {
    const double arrival = next_arrival(model);
    const double pulling_in = next_pull_in(model);
    if (fmin(arrival, pulling_in) > limit)
        return false;
    set_clock(model, fmin(arrival, pulling_in));
    if (arrival < pulling_in)
        arrive(model);
    else
        pull_in(model);
    return true;
}

// The crane is the main line of the program, and the traffic runs while it waits.
static void hold(site *model, double seconds) {
    const double until = model->now + seconds;
    while (run_traffic(model, until))
        continue;
    set_clock(model, until);
}

static void move_hook(site *model, double x, double height, double z, double usual_seconds) {
    const double seconds = usual_seconds * triangular(model, 0.8, 1, 1.5);
    sp_emit(&model->trace, model->now, "HOOKTO Crane (%g,%g,%g) %g", x, height, z, seconds);
    hold(model, seconds);
}

static void wait_for_mixer(site *model, int n) {
    const double since = model->now;
    sp_emit(&model->trace, model->now, "STATE Crane waiting");
    while (model->pulled_in < n)
        run_traffic(model, INFINITY);
    hold(model, fmax(model->bay_ready - model->now, 0));
    model->crane_idle += model->now - since;
}

static void fill_bucket(site *model) {
    sp_emit(&model->trace, model->now, "STATE Crane filling");
    move_hook(model, 16.8, 2.2, 12, 8);
    sp_emit(&model->trace, model->now, "SETRATE Charge 700");
    hold(model, triangular(model, 14, 18, 30));
    sp_emit(&model->trace, model->now, "SETRATE Charge 0; STATE Crane swinging");
    move_hook(model, 16.8, 8, 12, 7);
}

static void send_away(site *model, int n) {
    const double washing = triangular(model, 10, 20, 45);
    sp_emitter *trace = &model->trace;
    sp_emit(trace, model->now, "AFTER %g STATE M%d driving", washing, n);
    sp_emit(trace, model->now, "AFTER %g MOVE M%d Exit 22", washing, n);
    sp_emit(trace, model->now, "AFTER %g DESTROY M%d", washing + 23, n);
    model->bay_free = model->now + washing;
}

static void place_bucket(site *model) {
    sp_emitter *trace = &model->trace;
    const int cap = model->buckets / BUCKETS_IN_CAP;
    const double depth = (double)(model->buckets % BUCKETS_IN_CAP) / BUCKETS_IN_CAP;
    const double x = cap_x(cap) + 1.8 * (model->buckets % 3 - 1);
    move_hook(model, x, 8, 0, 16);
    move_hook(model, x, 4.6, 0, 6);
    const double seconds = triangular(model, 10, 15, 28);
    sp_emit(trace, model->now, "STATE Crane pouring; TGTROTATE Bucket:gate VERT 70 1");
    sp_emit(trace, model->now, "SETSINK Pour %g; SETRATE Pour 1200", depth);
    sp_emit(trace, model->now, "SLIDE Level%d (0,%g,0) %g", cap, 1.0 / BUCKETS_IN_CAP, seconds);
    hold(model, seconds);
    sp_emit(trace, model->now, "SETRATE Pour 0; TGTROTATE Bucket:gate VERT 0 1");
    sp_emit(trace, model->now, "STAT Placed %d; STATE Crane swinging", ++model->buckets);
    if (model->buckets % BUCKETS_IN_CAP == 0)
        sp_emit(trace, model->now, "MARK \"Pile cap %d is poured\"", cap + 1);
    move_hook(model, x, 8, 0, 5);
    move_hook(model, 16.8, 8, 12, 14);
}

static void run_crane(site *model) {
    for (int n = 1; n <= MIXERS; n++) {
        wait_for_mixer(model, n);
        for (int left = BUCKETS_IN_MIXER; left > 0; left--) {
            fill_bucket(model);
            if (left == 1)
                send_away(model, n);
            place_bucket(model);
        }
    }
    sp_emit(&model->trace, model->now, "MARK \"The pour is complete\"");
}

static bool read_number(const char *text, double most, double *number) {
    char *end = NULL;
    *number = text ? strtod(text, &end) : 0;
    return text && *text && !*end && *number >= 0 && *number <= most;
}

int main(int count, char **words) {
    site model = {0};
    double seed = 1;
    double minutes = 10;
    bool understood = true;
    for (int i = 1; understood && i < count; i++)
        if (strcmp(words[i], "--live") == 0)
            model.live = true;
        else if (strcmp(words[i], "--seed") == 0)
            understood = read_number(words[++i], 1e15, &seed);
        else
            understood = strcmp(words[i], "--every") == 0 && read_number(words[++i], 1e3, &minutes);
    if (!understood) {
        fputs("usage: readymix [--live] [--seed N] [--every MINUTES]\n", stderr);
        return 2;
    }
    model.random = (uint64_t)seed * 0x9E3779B97F4A7C15U;
    model.trace = sp_emit_start(stdout, NULL);
    lay_out(&model);
    plan_deliveries(&model, 60 * minutes);
    run_crane(&model);
    fprintf(stderr, "%d m³ in %.1f min; the crane waited %.1f min, and the mixers %.1f min\n",
            model.buckets, model.now / 60, model.crane_idle / 60, model.mixers_waited / 60);
    return 0;
}
