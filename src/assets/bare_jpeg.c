#include "assets/bare_jpeg.h"

#include <stdio.h>

// The byte after 0xFF that starts a segment. A JFIF or an Adobe segment says how colours are coded.
enum {
    FIRST_RESTART = 0xD0,
    IMAGE_START = 0xD8,
    IMAGE_END = 0xD9,
    JFIF = 0xE0,
    ADOBE = 0xEE,
    PADDING = 0xFF,
};

static void append_byte(sp_string *out, int byte) {
    sp_string_append_slice(out, (sp_slice){&(char){(char)byte}, 1});
}

// Application data and comments come after JFIF in the order of markers.
static bool copy_segment(sp_string *out, FILE *file, int marker) {
    enum { LONGEST = 0xFFFF };
    uint8_t segment[2 + LONGEST] = {PADDING, (uint8_t)marker};
    if (fread(segment + 2, 1, 2, file) != 2)
        return false;
    const size_t length = (size_t)segment[2] << 8 | segment[3];
    if (length < 2 || fread(segment + 4, 1, length - 2, file) != length - 2)
        return false;
    if (marker <= JFIF || marker == ADOBE)
        sp_string_append_slice(out, (sp_slice){(const char *)segment, 2 + length});
    return true;
}

static bool copy_segments(sp_string *out, FILE *file) {
    for (int last = 0, byte = 0; (byte = getc(file)) != EOF; last = byte) {
        if (byte == PADDING)
            continue;
        const bool has_length = byte != 0 && (byte < FIRST_RESTART || byte > IMAGE_END);
        if (last == PADDING && has_length) {
            if (!copy_segment(out, file, byte))
                return false;
            continue;
        }
        if (last == PADDING)
            append_byte(out, PADDING);
        append_byte(out, byte);
        if (last == PADDING && byte == IMAGE_END)
            return true;
    }
    return false;
}

bool sp_append_bare_jpeg(sp_string *out, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    uint8_t start[2] = {0};
    const bool copied = fread(start, 1, 2, file) == 2 && start[0] == PADDING &&
                        start[1] == IMAGE_START && fseek(file, 0, SEEK_SET) == 0 &&
                        copy_segments(out, file);
    fclose(file);
    return copied;
}
