#include "app/network/key.h"

#include "base/error.h"
#include "base/os/sockets.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>

enum { SHORTEST = 16, LONGEST = 64 };

char *sp_key_create(char **error) {
    uint64_t bits[2];
    if (sp_fill_with_secret(bits, sizeof bits))
        return sp_format("%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
    sp_fail(error, "cannot make a key: %s", g_strerror(errno));
    return NULL;
}

bool sp_key_is_valid(const char *text) {
    const size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");
    return !text[length] && length >= SHORTEST && length <= LONGEST;
}

bool sp_key_matches(const char *key, sp_slice given) {
    size_t difference = strlen(key) ^ given.length;
    for (size_t i = 0; key[i] && i < given.length; i++)
        difference |= (unsigned char)(key[i] ^ given.text[i]);
    return difference == 0;
}

char *sp_key_split(char *address) {
    char *slash = strchr(address, '/');
    if (!slash)
        return NULL;
    *slash = '\0';
    return slash + 1;
}
