#include "assets/parcel.h"

#include "base/error.h"

#include <glib.h>

// As GVariant types. An image is its width, height and pixels. A mesh is the number of its image or
// -1, whether it is translucent, its vertices and its indices. A part is its name, parent, pivot
// and meshes. The whole is the error or "", the warnings, the files referred to, whether the file
// says which way is up, the images and the parts.
#define IMAGE "(iiay)"
#define MESH "(ibayau)"
#define PART "(si(ddd)a" MESH ")"
#define WHOLE "(ayaayaayba" IMAGE "a" PART ")"

typedef struct label {
    char release[24];
    uint64_t length; // of what follows
} label;

static label label_for(size_t length) {
    return (label){"siteplay " SITEPLAY_VERSION, length};
}

static GVariant *borrow(const char *type, const void *bytes, size_t length) {
    return g_variant_new_from_data(G_VARIANT_TYPE(type), bytes, length, true, NULL, NULL);
}

static int number_of(GPtrArray *images, const sp_image *image) {
    guint number = images->len;
    if (image && !g_ptr_array_find(images, image, &number))
        g_ptr_array_add(images, (gpointer)image);
    return image ? (int)number : -1;
}

static GVariant *pack_meshes(const sp_draft_part *part, GPtrArray *images) {
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" MESH));
    sp_each(mesh, &part->meshes) {
        g_variant_builder_add(
            &list, "(ib@ay@au)", number_of(images, mesh->texture), mesh->translucent,
            borrow("ay", mesh->vertices.items, mesh->vertices.count * sizeof(sp_vertex)),
            borrow("au", mesh->indices.items, mesh->indices.count * sizeof(uint32_t)));
    }
    return g_variant_builder_end(&list);
}

static GVariant *pack_parts(const sp_draft *draft, GPtrArray *images) {
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" PART));
    sp_each(part, &draft->parts) {
        g_variant_builder_add(&list, "(si(ddd)@*)", part->name, part->parent, part->pivot.x,
                              part->pivot.y, part->pivot.z, pack_meshes(part, images));
    }
    return g_variant_builder_end(&list);
}

static GVariant *pack_images(const GPtrArray *images) {
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" IMAGE));
    for (guint i = 0; i < images->len; i++) {
        const sp_image *image = images->pdata[i];
        g_variant_builder_add(&list, "(ii@ay)", image->width, image->height,
                              borrow("ay", image->pixels, sp_image_length(image)));
    }
    return g_variant_builder_end(&list);
}

static GVariant *pack_texts(const GPtrArray *texts) {
    return g_variant_new_bytestring_array((const char *const *)texts->pdata, texts->len);
}

bool sp_parcel_write(FILE *output, const sp_draft *draft, const char *error,
                     const sp_reading *reading) {
    draft = draft ? draft : &(const sp_draft){0};
    g_autoptr(GPtrArray) images = g_ptr_array_new();
    GVariant *parts = pack_parts(draft, images);
    g_autoptr(GVariant) whole =
        g_variant_new("(^ay@*@*b@*@*)", error ? error : "", pack_texts(reading->warnings),
                      pack_texts(reading->files), draft->stood_up, pack_images(images), parts);
    const label head = label_for(g_variant_get_size(whole));
    return fwrite(&head, sizeof head, 1, output) == 1 &&
           fwrite(g_variant_get_data(whole), head.length, 1, output) == 1 && fflush(output) == 0;
}

bool sp_parcel_is_whole(GBytes *parcel) {
    const size_t length = g_bytes_get_size(parcel);
    const label head = label_for(length - sizeof head);
    return length >= sizeof head && memcmp(g_bytes_get_data(parcel, NULL), &head, sizeof head) == 0;
}

static void unpack_images(GVariantIter *list, sp_album *album, GPtrArray *images) {
    sp_image image = {0};
    for (GVariant *pixels;
         g_variant_iter_loop(list, "(ii@ay)", &image.width, &image.height, &pixels);) {
        image.pixels = g_variant_get_data(pixels);
        const bool sound = image.width > 0 && image.height > 0 &&
                           g_variant_get_size(pixels) == sp_image_length(&image);
        g_ptr_array_add(images, sound ? (gpointer)sp_album_copy(album, &image) : NULL);
    }
}

#define UNPACK(array, value)                                                                       \
    ((array)->count = (array)->capacity = g_variant_get_size(value) / sizeof *(array)->items,      \
     (array)->items = sp_duplicate(g_variant_get_data(value), g_variant_get_size(value)))

static void unpack_meshes(GVariantIter *list, const GPtrArray *images, sp_draft_part *part) {
    int image = 0;
    gboolean translucent = false;
    for (GVariant *vertices, *indices;
         g_variant_iter_loop(list, "(ib@ay@au)", &image, &translucent, &vertices, &indices);) {
        sp_draft_mesh *mesh = sp_push(&part->meshes);
        mesh->texture = (guint)image < images->len ? images->pdata[image] : NULL;
        mesh->translucent = translucent;
        UNPACK(&mesh->vertices, vertices);
        UNPACK(&mesh->indices, indices);
    }
}

static sp_draft *unpack_parts(GVariantIter *list, const GPtrArray *images) {
    sp_draft *draft = sp_new_zeroed(sp_draft, 1);
    const char *name = NULL;
    int parent = 0;
    sp_vec3 at = {0};
    for (GVariantIter *meshes;
         g_variant_iter_loop(list, "(&si(ddd)a*)", &name, &parent, &at.x, &at.y, &at.z, &meshes);) {
        sp_draft_add_part(draft, name, parent, at);
        unpack_meshes(meshes, images, sp_last(&draft->parts));
    }
    return draft;
}

static void unpack_texts(GVariantIter *list, GPtrArray *texts) {
    for (char *text; g_variant_iter_next(list, "^ay", &text);)
        g_ptr_array_add(texts, text);
}

sp_draft *sp_parcel_open(GBytes *parcel, const sp_reading *reading, char **error) {
    g_autoptr(GBytes) contents =
        g_bytes_new_from_bytes(parcel, sizeof(label), g_bytes_get_size(parcel) - sizeof(label));
    g_autoptr(GVariant) whole = g_variant_new_from_bytes(G_VARIANT_TYPE(WHOLE), contents, false);
    const char *failure = NULL;
    gboolean stood_up = false;
    g_autoptr(GVariantIter) sentences = NULL;
    g_autoptr(GVariantIter) files = NULL;
    g_autoptr(GVariantIter) image_list = NULL;
    g_autoptr(GVariantIter) part_list = NULL;
    g_variant_get(whole, "(^&aya*a*ba*a*)", &failure, &sentences, &files, &stood_up, &image_list,
                  &part_list);
    unpack_texts(files, reading->files);
    if (*failure) {
        sp_fail(error, "%s", failure);
        return NULL;
    }
    unpack_texts(sentences, reading->warnings);
    g_autoptr(GPtrArray) images = g_ptr_array_new();
    unpack_images(image_list, reading->album, images);
    sp_draft *draft = unpack_parts(part_list, images);
    draft->stood_up = stood_up;
    return sp_draft_if_sound(draft, error);
}
