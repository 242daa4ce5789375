/* The arguments of `evaluate` and `compare`: one file, limits, and the options as flags. */
#pragma once

#include "api/options.h"
#include "server/settings.h"

typedef struct arguments {
    const char *path;    /* "-" for standard input */
    const char *charset; /* or NULL */
    settings computing;
} arguments;

/* Reads all but the options, which need the memory that these settings provide. */
bool arguments_parse(char **argv, arguments *parsed, problem *failure);

/* Reads the options from arguments that arguments_parse has accepted. */
bool arguments_choose_options(context *ctx, char **argv, options *chosen);

void arguments_print_help(bool comparing);
