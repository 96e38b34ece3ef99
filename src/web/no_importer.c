// A page has no importer and no bundled models of its own: its library replays the payload's
// answers, and calls none of these functions.
#include "assets/import_process.h"
#include "base/embedded.h"
#include "base/macros.h"

const sp_embedded sp_bundled_models[] = {{0}};

void sp_importer_read(SP_UNUSED const char *path, SP_UNUSED char *const *allowed,
                      SP_UNUSED sp_image_cache *images, SP_UNUSED sp_import_result *result) {
    abort();
}

char *sp_importer_match_entry(SP_UNUSED const char *folder, SP_UNUSED const char *name) {
    abort();
}

void sp_importer_survey(SP_UNUSED const sp_survey_request *request, SP_UNUSED const char *path,
                        SP_UNUSED char *const *allowed, SP_UNUSED sp_survey_answer *answer) {
    abort();
}
