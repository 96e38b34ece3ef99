#include "siteplay/water.h"
#include "app/state/describe.h"

static void describe_area(sp_json *json, double square_metres) {
    sp_json_double(json, square_metres / (json->units.length * json->units.length));
}

static void describe_pond(sp_json *json, const sp_pond *pond) {
    sp_json_open(json, '{');
    sp_json_point(sp_json_key(json, "bottom"), pond->bottom);
    sp_json_length(sp_json_key(json, "level"), pond->level);
    sp_json_length(sp_json_key(json, "depth"), pond->level - pond->bottom[1]);
    describe_area(sp_json_key(json, "area"), pond->area);
    sp_json_volume(sp_json_key(json, "volume"), pond->volume);
    sp_json_volume(sp_json_key(json, "overflow"), pond->overflow);
    sp_json_close(json, '}');
}

static void describe_stream(sp_json *json, const sp_watercourse *stream) {
    sp_json_open(json, '{');
    sp_json_point(sp_json_key(json, "start"), stream->start);
    sp_json_point(sp_json_key(json, "end"), stream->end);
    sp_json_volume(sp_json_key(json, "flow"), stream->flow);
    sp_json_volume(sp_json_key(json, "volume"), stream->volume);
    sp_json_length(sp_json_key(json, "length"), stream->length);
    sp_json_length(sp_json_key(json, "width"), stream->width);
    sp_json_length(sp_json_key(json, "depth"), stream->depth);
    sp_json_length(sp_json_key(json, "speed"), stream->speed);
    sp_json_length(sp_json_key(json, "drop"), stream->drop);
    sp_json_close(json, '}');
}

static void describe_objects(sp_json *json, const sp_frame *frame, const char *only) {
    sp_json_open(sp_json_key(json, "objects"), '{');
    for (size_t i = 0; i < frame->waters->object_count; i++) {
        const sp_wet_object *object = &frame->waters->objects[i];
        const char *name = sp_frame_object(frame, object->id)->name;
        if (!sp_is_wanted(name, only))
            continue;
        sp_json_open(sp_json_key(json, name), '{');
        sp_json_double(sp_json_key(json, "wetness"), object->wetness);
        sp_json_double(sp_json_key(json, "gained"), object->gained);
        sp_json_length(sp_json_key(json, "draught"), object->draught);
        sp_json_bool(sp_json_key(json, "afloat"), object->afloat);
        sp_json_close(json, '}');
    }
    sp_json_close(json, '}');
}

static void describe_balance(sp_json *json, const sp_water_balance *balance) {
    sp_json_volume(sp_json_key(json, "poured"), balance->poured);
    sp_json_volume(sp_json_key(json, "standing"), balance->standing);
    sp_json_volume(sp_json_key(json, "flowing"), balance->flowing);
    sp_json_volume(sp_json_key(json, "soaked"), balance->soaked);
    sp_json_volume(sp_json_key(json, "lost"), balance->lost);
    sp_json_volume(sp_json_key(json, "rained"), balance->rained);
    sp_json_volume(sp_json_key(json, "evaporated"), balance->evaporated);
    sp_json_volume(sp_json_key(json, "pumped"), balance->pumped);
    sp_json_volume(sp_json_key(json, "runoff"), balance->runoff);
}

void sp_describe_water(sp_json *json, const sp_frame *frame, const char *only) {
    const sp_waters *waters = frame->waters;
    if (!waters)
        return;
    sp_json_open(sp_json_key(json, "water"), '{');
    describe_balance(json, &waters->balance);
    sp_json_open(sp_json_key(json, "ponds"), '[');
    for (size_t i = 0; i < waters->pond_count && !only; i++)
        describe_pond(json, &waters->ponds[i]);
    sp_json_close(json, ']');
    sp_json_open(sp_json_key(json, "streams"), '[');
    for (size_t i = 0; i < waters->stream_count && !only; i++)
        describe_stream(json, &waters->streams[i]);
    sp_json_close(json, ']');
    describe_objects(json, frame, only);
    sp_json_close(json, '}');
}
