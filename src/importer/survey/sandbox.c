// A survey file can name other files and URLs in many ways, so no library here is given any: GDAL
// sees only a folder in memory that holds the file and its sidecars, and PROJ only its database.
#include "assets/import_process.h"
#include "base/os/process.h"
#include "importer/survey/survey.h"

#include <cpl_http.h>
#include <cpl_string.h>
#include <errno.h>
#include <libxml/parser.h>

#define FOLDER "/vsimem/"
#define SIDECARS                                                                                   \
    ".prj .shx .dbf .cpg .wld .tfw .tifw .tiffw .pgw .pngw .jgw .jpw .jpgw .jpegw .bpw .j2w .ovr " \
    ".msk"
#define TEXT_FILES ".asc .grd .xyz .csv .txt .pts .dxf .geojson .json .prj .wld .tfw .pgw .jgw"

static const char *const drivers[] = {"GTiff",       "AAIGrid", "GRASSASCIIGrid", "GSAG",   "GSBG",
                                      "GS7BG",       "SRTMHGT", "USGSDEM",        "PNG",    "JPEG",
                                      "JP2OpenJPEG", "BMP",     "GeoJSON",        "LIBKML", "KML",
                                      "GPX",         "DXF",     "ESRI Shapefile", NULL};

static char *first_failure;

static void on_gdal_message(CPLErr severity, SP_UNUSED CPLErrorNum number, const char *message) {
    static const char ignoring[] = "DXF: Ignoring one or more of entity '";
    sp_survey_import *import = CPLGetErrorHandlerUserData();
    if (severity == CE_Debug && g_str_has_prefix(message, ignoring)) {
        SP_AUTOFREE char *kind = g_strdup(message + strlen(ignoring));
        kind[strcspn(kind, "'")] = '\0';
        if (!g_str_equal(kind, "VIEWPORT") && !g_str_equal(kind, "SEQEND"))
            sp_note_left_out(import, kind, 0);
    } else if (severity >= CE_Failure && !first_failure) {
        g_autoptr(GString) text = g_string_new(message);
        g_string_replace(text, FOLDER, "", 0);
        first_failure = sp_format("%.300s", g_strdelimit(text->str, "\r\n", ' '));
    }
}

char *sp_take_gdal_failure(void) {
    return sp_take(&first_failure);
}

static CPLHTTPResult *refuse_url(SP_UNUSED const char *url, SP_UNUSED CSLConstList options,
                                 SP_UNUSED GDALProgressFunc progress, SP_UNUSED void *progress_data,
                                 SP_UNUSED CPLHTTPFetchWriteFunc write, SP_UNUSED void *write_data,
                                 SP_UNUSED void *data) {
    CPLHTTPResult *result = CPLCalloc(1, sizeof *result);
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup("nothing is fetched from the network");
    return result;
}

static void *refuse_file(SP_UNUSED void *data, SP_UNUSED const char *name,
                         SP_UNUSED const char *access) {
    return NULL;
}

// The file system with no prefix is the disk.
static void close_gdal_file_systems(void) {
    VSIFilesystemPluginCallbacksStruct *nothing = VSIAllocFilesystemPluginCallbacksStruct();
    nothing->open = refuse_file;
    static char **prefixes; // GDAL keeps pointers to these
    prefixes = CSLAddString(CSLAddString(VSIGetFileSystemsPrefixes(), "/vsicurl?"), "");
    for (char **prefix = prefixes; *prefix; prefix++)
        if (!g_str_equal(*prefix, FOLDER))
            VSIInstallPluginHandler(*prefix, nothing);
    VSIFreeFilesystemPluginCallbacksStruct(nothing);
    CPLHTTPSetFetchCallback(refuse_url, NULL);
}

// PROJ opens whatever file a CRS names, and its own hook for files does not reach the contexts that
// GDAL makes. So this program replaces the C library's fopen for every library that it loads. PROJ
// opens its database only to find it, and then has SQLite read it. With no datum grids, a
// projection is also the same on every machine.
FILE *sp_refuse_fopen(const char *path, const char *mode) __asm__("fopen");
FILE *sp_refuse_fopen64(const char *path, const char *mode) __asm__("fopen64");

FILE *sp_refuse_fopen(const char *path, SP_UNUSED const char *mode) {
    static char nothing[1];
    if (strcmp(sp_file_name(path), "proj.db") == 0 && sp_path_exists(path))
        return fmemopen(nothing, sizeof nothing, "r");
    errno = ENOENT;
    return NULL;
}

FILE *sp_refuse_fopen64(const char *path, const char *mode) {
    return sp_refuse_fopen(path, mode);
}

static xmlParserInputPtr refuse_entity(SP_UNUSED const char *url, SP_UNUSED const char *id,
                                       SP_UNUSED xmlParserCtxtPtr context) {
    return NULL;
}

static void raise_limits(uint64_t bytes) {
    static double megabytes;
    megabytes += (double)bytes / 1e6;
    sp_process_limit(
        SP_SURVEY_SECONDS + (unsigned)(SP_IMPORT_SECONDS_A_MEGABYTE * megabytes),
        (uint64_t)(1e6 * (SP_IMPORT_MEGABYTES + SP_IMPORT_MEGABYTES_A_MEGABYTE * megabytes)));
}

void sp_start_sandbox(sp_survey_import *import) {
    static const char *const options[][2] = {{"GDAL_DRIVER_PATH", "disable"},
                                             {"GDAL_PYTHON_DRIVER_PATH", "disable"},
                                             {"GDAL_CACHEMAX", "256"},
                                             {"CPL_DEBUG", "DXF"},
                                             {"OGR_ARC_STEPSIZE", "0.5"},
                                             {"OGR_GEOJSON_MAX_OBJ_SIZE", "0"},
                                             {"GTIFF_REPORT_COMPD_CS", "YES"},
                                             {"DXF_MERGE_BLOCK_GEOMETRIES", "NO"},
                                             {"DXF_FEATURE_LIMIT_PER_BLOCK", "-1"},
                                             {"GPX_ELE_AS_25D", "YES"}};
    raise_limits(0);
    for (size_t i = 0; i < SP_COUNT_OF(options); i++)
        CPLSetConfigOption(options[i][0], options[i][1]);
    CPLSetErrorHandlerEx(on_gdal_message, import);
    g_unsetenv("PROJ_NETWORK");
    OSRSetPROJEnableNetwork(false);
    close_gdal_file_systems();
    xmlSetExternalEntityLoader(refuse_entity);
}

// GDAL reads text only as UTF-8 with no byte-order mark.
static sp_slice as_plain_text(sp_slice text) {
    if (text.length > 3 && memcmp(text.text, "\xEF\xBB\xBF", 3) == 0)
        return (sp_slice){text.text + 3, text.length - 3};
    sp_slice narrow = {0};
    if (text.length > 2 && (!memcmp(text.text, "\xFF\xFE", 2) || !memcmp(text.text, "\xFE\xFF", 2)))
        narrow.text = g_convert(text.text, (gssize)text.length, "UTF-8", "UTF-16", NULL,
                                &narrow.length, NULL);
    return narrow.text ? narrow : text;
}

// Some mining programs pad a DXF file's keywords with spaces, and GDAL then knows none of them.
static sp_slice without_padding(sp_slice text) {
    char *trimmed = sp_new(char, text.length + 1);
    size_t length = 0;
    for (const char *at = text.text; at < sp_slice_end(text); at++) {
        while ((*at == '\n' || *at == '\r') && length > 0 && strchr(" \t", trimmed[length - 1]))
            length--;
        trimmed[length++] = *at;
    }
    return (sp_slice){trimmed, length};
}

// The contents last as long as the process. Their text is NULL if the file cannot be read.
static sp_slice mount(const char *path, const char *name) {
    GMappedFile *file = sp_file_check(path, NULL) ? g_mapped_file_new(path, false, NULL) : NULL;
    if (!file)
        return (sp_slice){0};
    sp_slice contents = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
    raise_limits(contents.length);
    contents = sp_file_is(name, TEXT_FILES) ? as_plain_text(contents) : contents;
    contents = sp_file_is(name, ".dxf") ? without_padding(contents) : contents;
    SP_AUTOFREE char *place = sp_format(FOLDER "%s", name);
    VSIFCloseL(VSIFileFromMemBuffer(place, (GByte *)contents.text, contents.length, false));
    return contents;
}

static char *stem_of(const char *path) {
    const char *name = sp_file_name(path);
    const char *dot = strrchr(name, '.');
    return dot ? g_strndup(name, (gsize)(dot - name)) : g_strdup(name);
}

static void mount_sidecar(sp_survey_import *import, const char *folder, const char *stem,
                          const char *ending) {
    SP_AUTOFREE char *name = sp_format("%s%s", stem, ending);
    SP_AUTOFREE char *entry = sp_match_entry(folder, name, sp_lower_case_name);
    SP_AUTOFREE char *path = entry ? sp_file_find(import->allowed, folder, name) : NULL;
    if (path && mount(path, name).text)
        *sp_push(&import->answer.sidecars) = sp_copy_text(sp_file_name(path));
    else if (entry && !(path && sp_file_describe(path).size == 0))
        sp_survey_warn(import, "is read without '%s', which %s", entry,
                       path || !import->allowed ? "cannot be opened"
                                                : "is not in the --models folders");
}

bool sp_mount_files(sp_survey_import *import) {
    if (!*import->path)
        return true;
    const char *name = sp_file_name(import->path);
    import->contents = mount(import->path, name);
    if (!import->contents.text)
        return sp_survey_fail(import, "it cannot be opened");
    SP_AUTOFREE char *folder = g_path_get_dirname(import->path);
    SP_AUTOFREE char *stem = stem_of(name);
    g_auto(GStrv) endings = g_strsplit(SIDECARS, " ", 0);
    for (char **ending = endings; *ending && import->request.job != SP_PROJECT; ending++) {
        const bool follows_name = sp_file_is(*ending, ".ovr .msk");
        const bool is_for_shapes = sp_file_is(*ending, ".shx .dbf .cpg");
        if (!is_for_shapes || sp_file_is(name, ".shp"))
            mount_sidecar(import, folder, follows_name ? name : stem, *ending);
    }
    mount_sidecar(import, folder, name, ".aux.xml");
    // A shapefile's index can be made again, but not over a mounted file, which is read-only.
    bool has_index = false;
    sp_each(sidecar, &import->answer.sidecars) has_index |= sp_file_is(*sidecar, ".shx");
    CPLSetConfigOption("SHAPE_RESTORE_SHX", has_index ? "NO" : "YES");
    return true;
}

GDALDatasetH sp_open_dataset(const sp_survey_import *import) {
    GDALAllRegister();
    for (int i = GDALGetDriverCount() - 1; i >= 0; i--) {
        const char *name = GDALGetDriverShortName(GDALGetDriver(i));
        if (!g_strv_contains(drivers, name) && !g_str_equal(name, "MEM"))
            GDALDeregisterDriver(GDALGetDriver(i));
    }
    free(sp_take_gdal_failure());
    SP_AUTOFREE char *place = sp_format(FOLDER "%s", sp_file_name(import->path));
    return GDALOpenEx(place, GDAL_OF_RASTER | GDAL_OF_VECTOR, drivers, NULL, NULL);
}

OGRSpatialReferenceH sp_read_prj(sp_survey_import *import) {
    SP_AUTOFREE char *stem = stem_of(import->path);
    SP_AUTOFREE char *place = sp_format(FOLDER "%s.prj", stem);
    char **lines = CSLLoad2(place, -1, -1, (char *[]){"EMIT_ERROR_IF_CANNOT_OPEN_FILE=NO", NULL});
    if (!lines)
        return NULL;
    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    if (OSRImportFromESRI(crs, lines) != OGRERR_NONE || OSRGetName(crs) == NULL) {
        sp_survey_warn(import, "is read without '%s.prj', in which no CRS can be made out", stem);
        sp_dispose(&crs, OSRRelease);
    }
    CSLDestroy(lines);
    free(sp_take_gdal_failure());
    return crs;
}
