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
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <sys/stat.h>
#include <sys/types.h>
#endif

#ifdef __GNUC__
#define SP_EMIT_CHECKED(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define SP_EMIT_CHECKED(at)
#endif

typedef struct sp_emitter {
    FILE *file;
    bool live;   // a pipe, so each statement is sent at once
    bool timed;  // a TIME has been written
    double time; // the last one
} sp_emitter;

// On Windows a pipe has a position too, so only its type tells it from a file on disk.
static inline bool sp_emit_private_is_live(FILE *file) {
#ifdef _WIN32
    struct _stat64 status;
    return _fstat64(_fileno(file), &status) != 0 || (status.st_mode & _S_IFMT) != _S_IFREG;
#else
    return ftell(file) < 0;
#endif
}

// Never fails. `header` holds the statements that come before all others (UNITS, UP, TIMESTEP and
// SEED), or is NULL. The file stays yours to close. For a pipe, the process ignores SIGPIPE from
// now on, so that the model runs to its end if the viewer closes.
static inline sp_emitter sp_emit_start(FILE *file, const char *header) {
    const sp_emitter emitter = {file, sp_emit_private_is_live(file), false, 0};
#ifdef SIGPIPE
    if (emitter.live)
        signal(SIGPIPE, SIG_IGN);
#endif
    if (header)
        fprintf(file, "%s;\n", header);
    return emitter;
}

// One conversion of printf's.
typedef struct sp_emit_private_conversion {
    char flags[6];
    int width, precision; // the precision is negative if there is none
    char size;            // the length modifier, with H for hh and q for ll; or 0
    char letter;
} sp_emit_private_conversion;

static inline bool sp_emit_private_among(char c, const char *set) {
    return c != 0 && strchr(set, c) != NULL;
}

static inline int sp_emit_private_amount(const char **cursor, va_list *values) {
    if (**cursor == '*') {
        ++*cursor;
        return va_arg(*values, int);
    }
    int amount = 0;
    for (; **cursor >= '0' && **cursor <= '9'; ++*cursor)
        amount = amount < 100000000 ? 10 * amount + (**cursor - '0') : amount;
    return amount;
}

// Reads what follows a %, and returns where its letter stands. The flag for the locale's thousands
// separators is dropped.
static inline const char *sp_emit_private_read(const char *at, sp_emit_private_conversion *read,
                                               va_list *values) {
    memset(read, 0, sizeof *read);
    for (; sp_emit_private_among(*at, "-+ #0'"); at++)
        if (*at != '\'' && !strchr(read->flags, *at))
            read->flags[strlen(read->flags)] = *at;
    read->width = sp_emit_private_amount(&at, values);
    read->precision = -1;
    if (*at == '.') {
        at++;
        read->precision = sp_emit_private_amount(&at, values);
    }
    if (sp_emit_private_among(*at, "hljztL"))
        read->size = *at++;
    if (sp_emit_private_among(read->size, "hl") && *at == read->size)
        read->size = *at++ == 'h' ? 'H' : 'q';
    read->letter = *at;
    return at;
}

// Prints a width, a precision and a value, under a conversion's flags and letter.
static inline void sp_emit_private_print(char *text, size_t size,
                                         const sp_emit_private_conversion *how, ...) {
    char format[16];
    snprintf(format, sizeof format, "%%%s*.*%s%c", how->flags,
             sp_emit_private_among(how->letter, "diouxX") ? "ll" : "", how->letter);
    va_list values;
    va_start(values, how);
    vsnprintf(text, size, format, values);
    va_end(values);
}

// Widths and precisions of numbers go no further, so that the largest double fits a buffer.
enum { SP_EMIT_PRIVATE_WIDEST = 200, SP_EMIT_PRIVATE_BUFFER = 600 };

static inline int sp_emit_private_bounded(int amount) {
    const int most = SP_EMIT_PRIVATE_WIDEST;
    return amount > most ? most : amount < -most ? -most : amount;
}

// With no precision, digits that read back exactly. A point stands in place of whatever bytes the
// locale has for one.
static inline void sp_emit_private_real(FILE *file, sp_emit_private_conversion how, double value) {
    char text[SP_EMIT_PRIVATE_BUFFER];
    if (how.precision < 0 || sp_emit_private_among(how.letter, "aA")) {
        how.letter = 'g';
        for (how.precision = 15; how.precision < 17; how.precision++) {
            snprintf(text, sizeof text, "%.*g", how.precision, value);
            if (strtod(text, NULL) == value)
                break;
        }
    }
    sp_emit_private_print(text, sizeof text, &how, sp_emit_private_bounded(how.width),
                          sp_emit_private_bounded(how.precision), value);
    const size_t whole = strspn(text, " +-0123456789einfaEINFA");
    fwrite(text, 1, whole, file);
    if (text[whole])
        fprintf(file, ".%s", text + whole + strcspn(text + whole, " 0123456789eE"));
}

static inline void sp_emit_private_number(FILE *file, double value) {
    const sp_emit_private_conversion exact = {"", 0, -1, 0, 'g'};
    sp_emit_private_real(file, exact, value);
}

static inline long long sp_emit_private_signed(char size, va_list *values) {
    // NOLINTBEGIN(bugprone-branch-clone): types that are alike here differ on other systems
    switch (size) {
    case 'H': return (signed char)va_arg(*values, int);
    case 'h': return (short)va_arg(*values, int);
    case 'l': return va_arg(*values, long);
    case 'q': return va_arg(*values, long long);
    case 'j': return va_arg(*values, intmax_t);
    case 'z':
    case 't': return va_arg(*values, ptrdiff_t);
    default: return va_arg(*values, int);
    }
    // NOLINTEND(bugprone-branch-clone)
}

static inline unsigned long long sp_emit_private_unsigned(char size, va_list *values) {
    // NOLINTBEGIN(bugprone-branch-clone): types that are alike here differ on other systems
    switch (size) {
    case 'H': return (unsigned char)va_arg(*values, unsigned);
    case 'h': return (unsigned short)va_arg(*values, unsigned);
    case 'l': return va_arg(*values, unsigned long);
    case 'q': return va_arg(*values, unsigned long long);
    case 'j': return va_arg(*values, uintmax_t);
    case 'z':
    case 't': return va_arg(*values, size_t);
    default: return va_arg(*values, unsigned);
    }
    // NOLINTEND(bugprone-branch-clone)
}

static inline void sp_emit_private_whole(FILE *file, const sp_emit_private_conversion *how,
                                         va_list *values) {
    char text[SP_EMIT_PRIVATE_BUFFER];
    const int width = sp_emit_private_bounded(how->width);
    const int precision = sp_emit_private_bounded(how->precision);
    if (sp_emit_private_among(how->letter, "di"))
        sp_emit_private_print(text, sizeof text, how, width, precision,
                              sp_emit_private_signed(how->size, values));
    else
        sp_emit_private_print(text, sizeof text, how, width, precision,
                              sp_emit_private_unsigned(how->size, values));
    fputs(text, file);
}

// Quotes the text, or its first `most` bytes if that is not negative.
static inline void sp_emit_private_text(FILE *file, const char *text, int most) {
    putc('"', file);
    for (size_t i = 0; (most < 0 || i < (size_t)most) && text[i]; i++) {
        if (text[i] == '"' || text[i] == '\\')
            putc('\\', file);
        putc(text[i], file);
    }
    putc('"', file);
}

// A character that may stand in a name is left bare, so that Bay%c is one name.
static inline void sp_emit_private_character(FILE *file, char c) {
    if ((unsigned char)c <= ' ' || sp_emit_private_among(c, ";,()[]{}\"':#/\\$"))
        sp_emit_private_text(file, &c, 1);
    else
        putc(c, file);
}

// Writes what the % at the cursor stands for, and moves past it. False if that is not known.
static inline bool sp_emit_private_value(FILE *file, const char **cursor, va_list *values) {
    sp_emit_private_conversion how;
    const char *letter = sp_emit_private_read(*cursor + 1, &how, values);
    if (sp_emit_private_among(how.letter, "diouxX"))
        sp_emit_private_whole(file, &how, values);
    else if (sp_emit_private_among(how.letter, "aAeEfFgG"))
        sp_emit_private_real(file, how,
                             how.size == 'L' ? (double)va_arg(*values, long double)
                                             : va_arg(*values, double));
    else if (how.letter == 's' && !how.size)
        sp_emit_private_text(file, va_arg(*values, const char *), how.precision);
    else if (how.letter == 'c' && !how.size)
        sp_emit_private_character(file, (char)va_arg(*values, int));
    else if (how.letter == '%')
        putc('%', file);
    else
        return false;
    *cursor = letter + 1;
    return true;
}

static inline void sp_emit_private_points(FILE *file, const double *coordinates, size_t count) {
    for (size_t i = 0; i < 3 * count; i++) {
        fputs(i % 3 > 0 ? "," : i > 0 ? " (" : "(", file);
        sp_emit_private_number(file, coordinates[i]);
        fputs(i % 3 == 2 ? ")" : "", file);
    }
}

// With no `coordinates`, {} is written as it stands.
static inline void sp_emit_private_statements(FILE *file, const char *cursor, va_list *values,
                                              const double *coordinates, size_t count) {
    while (*cursor) {
        if (coordinates && strncmp(cursor, "{}", 2) == 0) {
            sp_emit_private_points(file, coordinates, count);
            cursor += 2;
        } else if (*cursor != '%') {
            putc(*cursor++, file);
        } else if (!sp_emit_private_value(file, &cursor, values)) {
            break;
        }
    }
    fputs(cursor, file);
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

// Writes statements that happen at `now`; the last needs no semicolon. Conversions are printf's,
// but %s is a name or a text, which gets quoted, and a double with no precision is written exactly.
// From %p, %n or a wide character on, the rest is written as it stands, for the viewer to report.
// The result is that of sp_emit_time.
SP_EMIT_CHECKED(3)
static inline bool sp_emit(sp_emitter *emitter, double now, const char *statements, ...) {
    if (!sp_emit_time(emitter, now))
        return false;
    va_list values;
    va_start(values, statements);
    sp_emit_private_statements(emitter->file, statements, &values, NULL, 0);
    va_end(values);
    return sp_emit_private_end(emitter);
}

// The same as sp_emit, with {} standing for a list of points, such as a POLYGON's or a PATH's.
// `coordinates` holds three numbers for each of the `count` points.
SP_EMIT_CHECKED(5)
static inline bool sp_emit_points(sp_emitter *emitter, double now, const double *coordinates,
                                  size_t count, const char *statements, ...) {
    if (!sp_emit_time(emitter, now))
        return false;
    va_list values;
    va_start(values, statements);
    sp_emit_private_statements(emitter->file, statements, &values, coordinates, count);
    va_end(values);
    return sp_emit_private_end(emitter);
}

#endif
