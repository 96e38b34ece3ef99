#include "base/text.h"

#include "base/names.h"
#include "base/utf8.h"

#include <locale.h>
#include <pthread.h>
#include <wctype.h>

const char *sp_lasting_text(const char *text) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static sp_names *names;
    static sp_arena arena;
    if (!text)
        return NULL;
    pthread_mutex_lock(&mutex);
    names = names ? names : sp_names_create(false);
    const char *copy = sp_names_intern(names, &arena, sp_slice_of(text));
    pthread_mutex_unlock(&mutex);
    return copy;
}

char *sp_valid_text(const char *text) {
    sp_string valid = {0};
    sp_string_append_valid(sp_string_clear(&valid), text);
    return valid.items;
}

char *sp_trimmed_text(const char *text) {
    static const char spaces[] = " \t\n\v\f\r";
    char *copy = sp_copy_text(text + strspn(text, spaces));
    for (size_t length = strlen(copy); length > 0 && strchr(spaces, copy[length - 1]); length--)
        copy[length - 1] = '\0';
    return copy;
}

char *sp_lower_case_text(const char *text) {
    char *copy = sp_copy_text(text);
    for (char *at = copy; *at; at++)
        *at = (char)(*at >= 'A' && *at <= 'Z' ? *at + ('a' - 'A') : *at);
    return copy;
}

char *sp_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return sp_valid_text(slash ? slash + 1 : path);
}

static locale_t utf8_locale;

static void load_utf8_locale(void) {
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static bool starts_with_folded(const char *text, const char *end, sp_slice prefix) {
    for (const char *at = prefix.text; at < sp_slice_end(prefix);)
        if (text == end || towupper((wint_t)sp_utf8_next(&text, end)) !=
                               towupper((wint_t)sp_utf8_next(&at, sp_slice_end(prefix))))
            return false;
    return true;
}

bool sp_text_contains_folded(const char *text, const char *part) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_utf8_locale);
    const locale_t previous = uselocale(utf8_locale);
    const char *end = text + strlen(text);
    bool found = !*part;
    for (const char *at = text; at < end && !found; sp_utf8_next(&at, end))
        found = starts_with_folded(at, end, sp_slice_of(part));
    uselocale(previous);
    return found;
}
