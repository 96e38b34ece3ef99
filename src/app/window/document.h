// A trace that is open in the window: its reading, its player, and the file's changes.
#pragma once

#include "app/input.h"
#include "ui/interface/ui.h"

typedef struct sp_document sp_document;

// Opens a file or "-". Nothing is read until sp_document_start.
sp_document *sp_document_open(const char *path, const sp_options *options, char **error);
void sp_document_start(sp_document *document);

// False if the trace had errors or the input failed.
bool sp_document_close(sp_document *document);

// NULL for a pipe, which cannot be read again.
const char *sp_document_path(const sp_document *document);

// What --share serves; otherwise NULL.
sp_byte_log *sp_document_byte_log(const sp_document *document);

// Brings all of `shown` but its frame up to date, and returns whether anything changed.
bool sp_document_update(sp_document *document, sp_shown_trace *shown);

// Why reading or recording has failed, given once; otherwise NULL.
const char *sp_document_take_failure(sp_document *document);

// True once each time that the file has been changed and then left alone for a moment.
bool sp_document_take_change(sp_document *document);

// Whether the frame at a time can no longer change.
bool sp_document_has_reached(const sp_document *document, double time);

// Builds the frame for a time, unless the last frame still holds; `is_new` says which. For a slow
// frame, each call does part of the work, and returns a preview until the work is done.
const sp_frame *sp_document_frame(sp_document *document, double time, unsigned extras,
                                  bool *is_new);

// The share of the frame's work that is left; 0 unless the last frame was a preview.
double sp_document_unprepared(const sp_document *document);

// As sp_player_override.
bool sp_document_set_overrides(sp_document *document, const sp_overrides *overrides);
