#include "app/time_option.h"

#include "engine/inspect.h"
#include "trace/characters.h"

sp_time_option sp_time_option_read(const char *text, double otherwise,
                                   const sp_progress *progress) {
    sp_time_option moment = {.seconds = otherwise};
    if (text) {
        sp_language_time(text, progress->time_unit, &moment.seconds);
        sp_language_time(text, 1, &moment.number);
        moment.bare = !sp_is_letter(text[strlen(text) - 1]);
    }
    if (!moment.bare)
        moment.number = moment.seconds / progress->time_unit;
    return moment;
}
