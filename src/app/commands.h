// The commands. Each gives its exit status.
#pragma once

#include "app/options.h"

typedef struct sp_command_row {
    const char *name, *subject, *purpose;
    sp_command bit;
    int (*run)(const sp_options *options);
} sp_command_row;

// It ends with a row that has no name.
extern const sp_command_row sp_commands[];

// NULL if there is none.
const sp_command_row *sp_command_named(const char *name);

int sp_command_check(const sp_options *options);
int sp_command_demo(const sp_options *options);
int sp_command_export(const sp_options *options);
int sp_command_help(const sp_options *options);
int sp_command_models(const sp_options *options);
int sp_command_render(const sp_options *options);
int sp_command_state(const sp_options *options);
