// Writes a siteplay trace from a C or C++ simulation model. This header is all there is to it.
//
//     sp_emitter trace = sp_emit_start(stdout, "UNITS TIME min");
//     sp_emit(&trace, now, "CREATE %s Truck; PLACE %s AT (%g,0,%g)", name, name, x, z);
//     sp_emit(&trace, now, "MOVE %s Haul %g", name, minutes);
//
// Then run `./model | siteplay -`. An emitter is used by one thread at a time.
#ifndef SITEPLAY_EMIT_H
#define SITEPLAY_EMIT_H

#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __GNUC__
#define SP_EMIT_CHECKED __attribute__((format(printf, 3, 4)))
#else
#define SP_EMIT_CHECKED
#endif

typedef struct sp_emitter {
    FILE *file;
    bool live;   // a pipe, so each statement is sent at once
    bool timed;  // a TIME has been written
    double time; // the last one
} sp_emitter;

// Never fails. `header` holds the statements that come before all others (UNITS, UP, TIMESTEP and
// SEED), or is NULL. The file stays yours to close. For a pipe, the process ignores SIGPIPE from
// now on, so that the model runs to its end if the viewer closes.
static inline sp_emitter sp_emit_start(FILE *file, const char *header) {
    const sp_emitter emitter = {file, ftell(file) < 0, false, 0};
#ifdef SIGPIPE
    if (emitter.live)
        signal(SIGPIPE, SIG_IGN);
#endif
    if (header)
        fprintf(file, "%s;\n", header);
    return emitter;
}

// Digits that read back exactly, with a point in place of whatever bytes the locale has for one.
static inline void sp_emit_private_number(FILE *file, double value) {
    char text[48];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    const size_t whole = strspn(text, "-0123456789e+infa");
    fwrite(text, 1, whole, file);
    if (text[whole])
        fprintf(file, ".%s", text + whole + strcspn(text + whole, "0123456789"));
}

static inline void sp_emit_private_text(FILE *file, const char *text) {
    putc('"', file);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            putc('\\', file);
        putc(*text, file);
    }
    putc('"', file);
}

static inline bool sp_emit_private_skip(const char **cursor, const char *word) {
    const bool there = strncmp(*cursor, word, strlen(word)) == 0;
    *cursor += there ? strlen(word) : 0;
    return there;
}

// Writes what the % at the cursor stands for. False if that is not known.
static inline bool sp_emit_private_value(FILE *file, const char **cursor, va_list *values) {
    if (sp_emit_private_skip(cursor, "%s"))
        sp_emit_private_text(file, va_arg(*values, const char *));
    else if (sp_emit_private_skip(cursor, "%g") || sp_emit_private_skip(cursor, "%f"))
        sp_emit_private_number(file, va_arg(*values, double));
    else if (sp_emit_private_skip(cursor, "%d"))
        fprintf(file, "%d", va_arg(*values, int));
    else if (sp_emit_private_skip(cursor, "%ld"))
        fprintf(file, "%ld", va_arg(*values, long));
    else if (sp_emit_private_skip(cursor, "%zu"))
        fprintf(file, "%zu", va_arg(*values, size_t));
    else if (sp_emit_private_skip(cursor, "%%"))
        putc('%', file);
    else
        return false;
    return true;
}

static inline bool sp_emit_private_end(const sp_emitter *emitter) {
    fputs(";\n", emitter->file);
    if (emitter->live)
        fflush(emitter->file);
    return !ferror(emitter->file);
}

// Writes TIME if the clock has moved. A live viewer plays no further than the last TIME, so call
// this through stretches with nothing else to say. False once the file cannot be written, as when
// the viewer has closed; later calls then do nothing.
static inline bool sp_emit_time(sp_emitter *emitter, double now) {
    if (ferror(emitter->file) || (emitter->timed && now == emitter->time))
        return !ferror(emitter->file);
    emitter->timed = true;
    emitter->time = now;
    fputs("TIME ", emitter->file);
    sp_emit_private_number(emitter->file, now);
    return sp_emit_private_end(emitter);
}

// Writes statements that happen at `now`; the last needs no semicolon. In them, %s is a name or a
// text, which gets quoted; %g or %f is a double, written exactly; %d, %ld and %zu are whole
// numbers; and %% is itself. From any other %, the rest is written as it stands, for the viewer to
// report. The result is that of sp_emit_time.
SP_EMIT_CHECKED static inline bool sp_emit(sp_emitter *emitter, double now, const char *statements,
                                           ...) {
    if (!sp_emit_time(emitter, now))
        return false;
    va_list values;
    va_start(values, statements);
    const char *cursor = statements;
    do {
        const size_t plain = strcspn(cursor, "%");
        fwrite(cursor, 1, plain, emitter->file);
        cursor += plain;
    } while (sp_emit_private_value(emitter->file, &cursor, &values));
    va_end(values);
    fputs(cursor, emitter->file);
    return sp_emit_private_end(emitter);
}

#endif
