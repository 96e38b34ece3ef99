// The one rule for the ground's height between the samples of a terrain.
#include "siteplay/frame.h"

double sp_terrain_slope(const sp_terrain *terrain, double x, double z, double rise[2]) {
    rise[0] = rise[1] = 0;
    if (!terrain)
        return 0;
    const double across = (x - terrain->origin[0]) / terrain->spacing[0];
    const double down = (z - terrain->origin[2]) / terrain->spacing[1];
    if (!(across >= 0 && across < terrain->columns - 1 && down >= 0 && down < terrain->rows - 1))
        return terrain->origin[1];
    const int column = (int)across;
    const int row = (int)down;
    const double u = across - column;
    const double v = down - row;
    const float *near = terrain->heights + (size_t)row * (size_t)terrain->columns + column;
    const float *far = near + terrain->columns;
    const double along_x = u >= v ? (double)near[1] - near[0] : (double)far[1] - far[0];
    const double along_z = u >= v ? (double)far[1] - near[1] : (double)far[0] - near[0];
    rise[0] = along_x / terrain->spacing[0];
    rise[1] = along_z / terrain->spacing[1];
    return terrain->origin[1] + (near[0] + u * along_x + v * along_z);
}

double sp_terrain_height(const sp_terrain *terrain, double x, double z) {
    double rise[2];
    return sp_terrain_slope(terrain, x, z, rise);
}
