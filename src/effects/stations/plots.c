#include "effects/stations/plots.h"

sp_plot sp_plot_along(sp_vec3 from, sp_vec3 to, double width) {
    const sp_vec3 along = sp_in_plan(sp_subtract(to, from));
    const double length = sp_length(along);
    return (sp_plot){sp_in_plan(sp_vec3_mix(from, to, 0.5)),
                     length > 0 ? sp_normalize(along) : (sp_vec3){1, 0, 0}, length / 2, width / 2,
                     NULL};
}

// The separating axis test, on the axes of `a`.
static bool is_apart_from(const sp_plot *a, const sp_plot *b) {
    const sp_vec3 apart = sp_subtract(b->centre, a->centre);
    const double along = fabs(sp_dot(a->ahead, b->ahead));
    const double across = fabs(sp_cross(a->ahead, b->ahead).y);
    return fabs(sp_dot(apart, a->ahead)) >=
               a->half_length + b->half_length * along + b->half_width * across ||
           fabs(sp_cross(apart, a->ahead).y) >=
               a->half_width + b->half_length * across + b->half_width * along;
}

bool sp_plots_overlap(const sp_plot *a, const sp_plot *b) {
    return !is_apart_from(a, b) && !is_apart_from(b, a);
}

bool sp_plot_holds(const sp_plot *plot, sp_vec3 point) {
    const sp_plot spot = sp_plot_along(point, point, 0);
    return sp_plots_overlap(plot, &spot);
}

bool sp_plot_is_free(const sp_scene *scene, const sp_plot *plot) {
    sp_each(used, &sp_stations_of(scene)->plots) {
        if (!(plot->yard && used->yard == plot->yard) && sp_plots_overlap(plot, used))
            return false;
    }
    return true;
}
