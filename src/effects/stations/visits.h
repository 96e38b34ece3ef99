// Trips between nodes, and what an object is doing at a node.
#pragma once

#include "effects/stations/manoeuvres.h"

// The first arguments of GO and SERVE.
enum { SP_VISIT_OBJECT, SP_VISIT_NODE, SP_VISIT_DURATION };

// The handler of GO.
void sp_go(sp_call *call);

// For GO and SERVE: lays out the site, and gives the subject's visitor, taken off any path or
// parent; or else rejects the call and gives NULL.
sp_visitor *sp_visitor_for(const sp_call *call);

// Puts a visitor in a phase, with the state and the count of those waiting that go with the phase.
void sp_set_phase(sp_scene *scene, sp_visitor *visitor, sp_visit_phase phase);

// The seconds that a trip has yet to run by the model, or 0 if only rounding is left.
double sp_trip_left(const sp_scene *scene, const sp_visitor *visitor);

// Gives up a vehicle's drive, its place and its bay. Plan any new course first.
void sp_vacate(sp_scene *scene, sp_visitor *visitor);

// Starts a drive, and releases the course.
void sp_start_drive(sp_scene *scene, sp_visitor *visitor, sp_course *course, double duration);

// The seconds that siteplay allows for a course within a yard.
double sp_manoeuvre_time(const sp_visitor *visitor, const sp_course *course);

// Stands an object on the ground at once.
void sp_stand_at(sp_scene *scene, sp_entity *object, sp_placement at);

// The scene's `entity_called_away` and `entity_updated`.
void sp_visitor_called_away(sp_scene *scene, sp_entity *entity);
void sp_visitor_updated(sp_scene *scene, sp_entity *entity);

void sp_visitor_free(sp_visitor *visitor);
