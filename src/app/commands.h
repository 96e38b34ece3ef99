// The commands. Each function returns its exit status.
#pragma once

#include "app/options.h"

#include <stdio.h>

typedef struct sp_command_row {
    const char *name, *operand, *purpose;
    sp_command bit;
    int (*run)(const sp_options *options);
} sp_command_row;

// NULL if no command has this name.
const sp_command_row *sp_command_named(const char *name);

void sp_print_usage(FILE *out);
void sp_print_command_help(const sp_command_row *command);

int sp_command_check(const sp_options *options);
int sp_command_demo(const sp_options *options);
int sp_command_export(const sp_options *options);
int sp_command_import(const sp_options *options);
int sp_command_models(const sp_options *options);
int sp_command_play(const sp_options *options);
int sp_command_render(const sp_options *options);
int sp_command_report(const sp_options *options);
int sp_command_state(const sp_options *options);
