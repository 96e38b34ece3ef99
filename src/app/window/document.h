// A trace that is open in the window: its reading, its playback, and the file's changes.
#pragma once

#include "app/input.h"
#include "ui/playback.h"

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

sp_playback *sp_document_playback(const sp_document *document);

// Tells the playback how much of the file has been read.
void sp_document_update(sp_document *document);

// Why reading or recording has failed, given once; otherwise NULL.
const char *sp_document_take_failure(sp_document *document);

// True once each time that the file has been changed and then left alone for a moment.
bool sp_document_take_change(sp_document *document);
