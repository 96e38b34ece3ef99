// Shows how far the conversion of a slow model file has got.
#pragma once

// From now on, each tenth of a slow conversion is logged on standard error.
void sp_import_progress_start(void);

// The latest report since the last call, for the caller to free; or NULL. Any thread may ask.
char *sp_import_progress_take(void);
