// Which ground is in use, so that yards and signs keep clear of roads and of each other.
#pragma once

#include "effects/stations/record.h"

// A strip along a line, in plan.
sp_plot sp_plot_along(sp_vec3 from, sp_vec3 to, double width);

bool sp_plots_overlap(const sp_plot *a, const sp_plot *b);

bool sp_plot_holds(const sp_plot *plot, sp_vec3 point);

// Whether a plot overlaps no ground in use, apart from any that the plot's own yard uses.
bool sp_plot_is_free(const sp_scene *scene, const sp_plot *plot);

static inline void sp_use_plot(sp_scene *scene, sp_plot plot) {
    *sp_push(&sp_stations_of(scene)->plots) = plot;
}
