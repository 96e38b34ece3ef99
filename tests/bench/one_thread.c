// one_thread LANES FIRST FRAMES < TRACE: the processor time of a 60 Hz frame after second FIRST,
// and of the cold seek there, on one thread with the kernel of that width.
#include "siteplay/siteplay.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int count, char **arguments) {
    if (count != 4)
        return 2;
    sp_trace *trace = sp_trace_create(NULL);
    char text[4096];
    for (size_t length; (length = fread(text, 1, sizeof text, stdin)) > 0;)
        sp_trace_feed(trace, text, length);
    sp_trace_finish(trace);
    const int lanes = (int)strtol(arguments[1], NULL, 10);
    const double first = strtod(arguments[2], NULL);
    const double frames = strtod(arguments[3], NULL);
    const clock_t cold = clock();
    sp_player *player = sp_player_create(trace, &(sp_player_options){.threads = 1, .lanes = lanes});
    sp_player_frame(player, first, 0);
    const clock_t began = clock();
    for (int i = 1; i <= frames; i++)
        sp_player_frame(player, first + i / 60.0, 0);
    printf("frame_ms %f\n", 1000 * (double)(clock() - began) / CLOCKS_PER_SEC / frames);
    printf("seek_ms %f\n", 1000 * (double)(began - cold) / CLOCKS_PER_SEC);
    sp_player_destroy(player);
    sp_trace_destroy(trace);
}
