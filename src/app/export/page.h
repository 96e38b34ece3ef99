// `export` to a web page: the web player, with a payload of traces. See docs/architecture.md.
#pragma once

#include "app/options.h"
#include "assets/files.h"

static inline bool sp_is_page_name(const char *path) {
    return sp_file_is(path, ".html .htm");
}

// Returns the exit status.
int sp_export_page(const sp_options *options);
