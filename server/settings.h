/* What an operator can set. One table gives each setting its flag, its CUTLINE_* variable and its
 * line of help. */
#pragma once

#include "api/base/limit.h"
#include "api/base/spelling.h"

#include <stdio.h>

/* The strings are borrowed from the arguments or the environment, and NULL where not set. */
typedef struct settings {
    const char *host;
    uint64_t port;
    const char *token, *token_file, *read_token, *read_token_file;
    const char *tls_cert, *tls_key;
    const char *cors_origins; /* separated by commas */
    bool log;

    bool runs;
    const char *data_dir;
    uint64_t max_storage_bytes;

    uint64_t max_connections; /* 0 for as many as suit the memory budget */
    uint64_t idle_seconds;
    uint64_t min_bytes_per_second;
    uint64_t drain_seconds;

    uint64_t threads;       /* 0 for one per core */
    uint64_t memory_budget; /* 0 for a share of the cgroup's or the machine's memory */
    limits limits;
} settings;

typedef enum settings_scope {
    SETTINGS_COMPUTING, /* threads, memory and limits: what every command has */
    SETTINGS_SERVING    /* all of them */
} settings_scope;

/* The defaults, overlaid with the CUTLINE_* variables that are in scope and not empty. */
bool settings_load(settings *chosen, settings_scope scope, problem *failure);

/* `flag` has no leading dashes, and to be set it must exist. */
bool settings_has_flag(settings_scope scope, const char *flag);
bool settings_set(settings *chosen, const char *flag, const char *value, problem *failure);

void settings_offer_flags(settings_scope scope, spelling *search);

/* True for an entry of the environment that starts with CUTLINE_ and names no setting. */
bool settings_is_stray_variable(const char *assignment);

void settings_print_help(FILE *out, settings_scope scope);
