// Finds the files that traces and models name, as people write those names.
#pragma once

#include "base/os/paths.h"

// Gives the folders to which an untrusted trace is confined: the real path of each of `folders`
// that exists. Both lists end with NULL; free the result with sp_texts_free.
char **sp_allowed_folders(const char *const *folders);

// The path of `name` from `folder`, for the caller to free, or NULL if nothing is there. A
// backslash reads as a slash, and letter case and the spelling of accents matter only where two
// files differ in nothing else. Unless `allowed` is NULL, a file is found only if it lies in one of
// those folders, once links and ".." have been followed.
char *sp_file_find(char *const *allowed, const char *folder, const char *name);

// Gives the entry of a folder that stands for a name with no exact match, or NULL.
typedef char *sp_entry_matcher(const char *folder, const char *name);

// sp_file_find, with another rule for inexact names.
char *sp_file_find_by(sp_entry_matcher *match, char *const *allowed, const char *folder,
                      const char *name);

// The entry that `fold` turns into the same text as it does `name`, or NULL. Of several entries,
// this is the first in byte order, so that every run takes the same file.
char *sp_match_entry(const char *folder, const char *name, char *(*fold)(const char *name));

// A copy of a name with its ASCII letters in lower case.
char *sp_lower_case_name(const char *name);

// What follows the last slash or backslash.
const char *sp_file_name(const char *path);

// Whether the name ends in one of the extensions, in either case. They are written as ".png .jpg".
bool sp_file_is(const char *name, const char *extensions);

// Whether a regular file's first bytes are `start`.
bool sp_file_starts(const char *path, const char *start);
