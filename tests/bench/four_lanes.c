// four_lanes FIRST FRAMES < TRACE: the processor time of a 60 Hz frame after second FIRST, on one
// thread with the 4-lane kernel, which is all that a page has.
#include "siteplay/siteplay.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int count, char **arguments) {
    if (count != 3)
        return 2;
    sp_trace *trace = sp_trace_create(NULL);
    char text[4096];
    for (size_t length; (length = fread(text, 1, sizeof text, stdin)) > 0;)
        sp_trace_feed(trace, text, length);
    sp_trace_finish(trace);
    sp_player *player = sp_player_create(trace, &(sp_player_options){.threads = 1, .lanes = 4});
    const double first = strtod(arguments[1], NULL);
    const double frames = strtod(arguments[2], NULL);
    sp_player_frame(player, first, 0);
    const clock_t began = clock();
    for (int i = 1; i <= frames; i++)
        sp_player_frame(player, first + i / 60.0, 0);
    printf("frame_ms %f\n", 1000 * (double)(clock() - began) / CLOCKS_PER_SEC / frames);
    sp_player_destroy(player);
    sp_trace_destroy(trace);
}
