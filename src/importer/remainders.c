// Replaces the large numbers of a model file by their remainders. See assimp_precision.h.
#include "importer/assimp_precision.h"

#include <zlib.h>

static double reduced(double number) {
    return fabs(number) > SP_REMAINDER_STEP ? remainder(number, SP_REMAINDER_STEP) : number;
}

static void reduce_stored(uint8_t *bytes, bool swapped) {
    uint64_t bits = 0;
    double number = 0;
    memcpy(&bits, bytes, sizeof bits);
    bits = swapped ? GUINT64_SWAP_LE_BE(bits) : bits;
    memcpy(&number, &bits, sizeof number);
    number = reduced(number);
    memcpy(&bits, &number, sizeof bits);
    bits = swapped ? GUINT64_SWAP_LE_BE(bits) : bits;
    memcpy(bytes, &bits, sizeof bits);
}

// A whole number may be an index or a count, and stays. A float holds it exactly up to 16 million.
static void append_word(GString *out, const char *word, size_t length) {
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "";
    char *end = text;
    if (length < sizeof text && (memchr(word, '.', length) || memchr(word, '+', length)))
        memcpy(text, word, length);
    const double number = *text ? g_ascii_strtod(text, &end) : 0;
    if (!*end && isfinite(number) && reduced(number) != number)
        g_string_append(out, g_ascii_formatd(text, sizeof text, "%.7f", reduced(number)));
    else
        g_string_append_len(out, word, (gssize)length);
}

static GBytes *reduce_text(const char *text, size_t length) {
    GString *out = g_string_sized_new(length);
    for (size_t start = 0, end = 0; start < length; start = ++end) {
        while (end < length && !strchr(" \t\r\n,<>\"'", text[end]))
            end++;
        append_word(out, text + start, end - start);
        if (end < length)
            g_string_append_c(out, text[end]);
    }
    return g_string_free_to_bytes(out);
}

// The bytes of a PLY property of this type, or 0 for a list.
static size_t ply_size(const char *type) {
    static const char *const names[] = {[1] = " char uchar int8 uint8 ",
                                        [2] = " short ushort int16 uint16 ",
                                        [4] = " int uint float int32 uint32 float32 ",
                                        [8] = " double float64 "};
    SP_AUTOFREE char *word = sp_format(" %.*s ", (int)strcspn(type, " "), type);
    for (size_t size = 1; size < SP_COUNT_OF(names); size *= 2)
        if (strstr(names[size], word))
            return size;
    return 0;
}

// The layout of a PLY file's first element, which writers make its vertices.
typedef struct ply_vertices {
    size_t count, stride;
    SP_ARRAY(size_t) doubles; // their offsets
} ply_vertices;

static ply_vertices read_ply_header(const char *header) {
    ply_vertices layout = {0};
    g_auto(GStrv) lines = g_strsplit_set(header, "\r\n", -1);
    int elements = 0;
    for (char **line = lines; *line; line++) {
        elements += g_str_has_prefix(*line, "element ");
        if (elements == 1 && g_str_has_prefix(*line, "element vertex "))
            layout.count = g_ascii_strtoull(*line + strlen("element vertex "), NULL, 10);
        if (elements != 1 || !g_str_has_prefix(*line, "property "))
            continue;
        const size_t size = ply_size(*line + strlen("property "));
        if (size == sizeof(double))
            *sp_push(&layout.doubles) = layout.stride;
        layout.count = size > 0 ? layout.count : 0;
        layout.stride += size;
    }
    return layout;
}

static GBytes *reduce_binary_ply(const char *bytes, size_t length, const char *header_end) {
    SP_AUTOFREE char *header = g_strndup(bytes, header_end - bytes);
    const bool swapped = !strstr(header, "binary_big_endian") == (G_BYTE_ORDER == G_BIG_ENDIAN);
    const char *newline = memchr(header_end, '\n', bytes + length - header_end);
    ply_vertices layout = read_ply_header(header);
    uint8_t *copy = sp_duplicate(bytes, length);
    size_t at = newline ? (size_t)(newline + 1 - bytes) : length;
    for (size_t i = 0; i < MIN(layout.count, length) && at + layout.stride <= length; i++) {
        sp_each(offset, &layout.doubles) {
            reduce_stored(copy + at + *offset, swapped);
        }
        at += layout.stride;
    }
    sp_release(&layout.doubles);
    return g_bytes_new_take(copy, length);
}

// Copies a binary FBX file, whose records each state where they end, in `width` bytes.
typedef struct fbx_copy {
    const uint8_t *bytes;
    size_t length, at, width;
    GByteArray *out;
} fbx_copy;

// Copies the next bytes, and gives where they are in the output. Past the end they are zeros.
static size_t copy_bytes(fbx_copy *fbx, size_t count) {
    const size_t start = fbx->out->len;
    count = MIN(count, MAX(fbx->length - fbx->at, sizeof(uint64_t)));
    const size_t present = MIN(count, fbx->length - fbx->at);
    g_byte_array_append(fbx->out, fbx->bytes + fbx->at, (guint)present);
    g_byte_array_append(fbx->out, (const uint8_t[sizeof(uint64_t)]){0}, (guint)(count - present));
    fbx->at += present;
    return start;
}

static uint64_t copy_number(fbx_copy *fbx, size_t width) {
    const size_t start = copy_bytes(fbx, width);
    uint64_t number = 0;
    memcpy(&number, fbx->out->data + start, width);
    return GUINT64_FROM_LE(number);
}

static void restate(const fbx_copy *fbx, size_t place, size_t width, uint64_t number) {
    number = GUINT64_TO_LE(number);
    memcpy(fbx->out->data + place, &number, width);
}

// An array of doubles is written back unpacked.
static void copy_array(fbx_copy *fbx, bool of_doubles) {
    const size_t header = fbx->out->len;
    uLongf size = copy_number(fbx, 4) * sizeof(double);
    const bool packed = copy_number(fbx, 4);
    const size_t start = copy_bytes(fbx, copy_number(fbx, 4));
    SP_AUTOFREE uint8_t *unpacked = of_doubles && packed ? sp_new(uint8_t, size) : NULL;
    if (unpacked &&
        uncompress(unpacked, &size, fbx->out->data + start, fbx->out->len - start) == Z_OK) {
        g_byte_array_set_size(fbx->out, (guint)start);
        g_byte_array_append(fbx->out, unpacked, (guint)size);
        restate(fbx, header + 4, 4, 0);
        restate(fbx, header + 8, 4, size);
    }
    for (size_t at = start; of_doubles && at + 8 <= fbx->out->len; at += 8)
        reduce_stored(fbx->out->data + at, G_BYTE_ORDER == G_BIG_ENDIAN);
}

static void copy_property(fbx_copy *fbx) {
    const char type = (char)copy_number(fbx, 1);
    if (g_ascii_islower(type)) {
        copy_array(fbx, type == 'd');
    } else if (type == 'D') {
        const size_t start = copy_bytes(fbx, 8);
        reduce_stored(fbx->out->data + start, G_BYTE_ORDER == G_BIG_ENDIAN);
    } else if (type == 'S' || type == 'R') {
        copy_bytes(fbx, copy_number(fbx, 4));
    } else {
        copy_bytes(fbx, type == 'C' ? 1 : type == 'Y' ? 2 : type == 'L' ? 8 : 4);
    }
}

// False for the empty record that ends a list.
static bool copy_record(fbx_copy *fbx) {
    const size_t header = fbx->out->len;
    const uint64_t end = copy_number(fbx, fbx->width);
    const uint64_t count = copy_number(fbx, fbx->width);
    copy_number(fbx, fbx->width);
    copy_bytes(fbx, copy_number(fbx, 1));
    if (end == 0)
        return false;
    const size_t properties = fbx->out->len;
    for (uint64_t i = 0; i < count && fbx->at < fbx->length; i++)
        copy_property(fbx);
    restate(fbx, header + 2 * fbx->width, fbx->width, fbx->out->len - properties);
    while (fbx->at < MIN(end, fbx->length))
        copy_record(fbx);
    restate(fbx, header, fbx->width, fbx->out->len);
    return true;
}

static GBytes *reduce_binary_fbx(const char *bytes, size_t length) {
    enum { SIGNATURE_BYTES = 23, FIRST_WIDE_VERSION = 7500 };
    fbx_copy fbx = {(const uint8_t *)bytes, length, .out = g_byte_array_new()};
    copy_bytes(&fbx, SIGNATURE_BYTES);
    fbx.width = copy_number(&fbx, 4) >= FIRST_WIDE_VERSION ? 8 : 4;
    while (copy_record(&fbx))
        continue;
    copy_bytes(&fbx, length - fbx.at);
    return g_byte_array_free_to_bytes(fbx.out);
}

GBytes *sp_with_remainders(GBytes *contents) {
    size_t length = 0;
    const char *bytes = g_bytes_get_data(contents, &length);
    const char *header_end = g_strstr_len(bytes, (gssize)length, "end_header");
    if (g_strstr_len(bytes, (gssize)MIN(length, 20), "Kaydara FBX Binary"))
        return reduce_binary_fbx(bytes, length);
    if (header_end && g_strstr_len(bytes, header_end - bytes, "format binary"))
        return reduce_binary_ply(bytes, length, header_end);
    return memchr(bytes, 0, length) ? NULL : reduce_text(bytes, length);
}
