/* The commands' arguments: settings, and for `evaluate` and `compare` files and options. */
#pragma once

#include "api/evaluator.h"
#include "server/settings.h"

typedef struct arguments {
    size_t path_count;   /* with none, standard input is read */
    const char *charset; /* or NULL */
    settings computing;
} arguments;

/* Reads all but the options, which need the memory that these settings provide. */
[[nodiscard]] bool arguments_parse(char **argv, arguments *parsed, problem *failure);

/* The next file or folder, or NULL. Start `*next` at argv + 1. */
const char *arguments_next_path(char ***next);

/* Reads the options from arguments that arguments_parse has accepted. */
[[nodiscard]] bool arguments_set_options(char **argv, evaluator *job);

/* Reads the arguments of `serve`, `health` and `backup`, over the CUTLINE_* variables. Unless
 * `path` is NULL, one of them may be a file, and *path must start as NULL. */
[[nodiscard]] bool arguments_parse_serving(char **argv, settings *chosen, const char **path,
                                           problem *failure);

void arguments_print_help(bool comparing);
