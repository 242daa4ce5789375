/* The files that paths on a command line stand for. */
#pragma once

#include "api/base/context.h"

typedef struct input_file {
    char *path;
    size_t below_folder; /* where `path` goes on from the folder that was named; else its length */
    uint64_t size;       /* 0 for a pipe */
} input_file;

/* All zero is empty. */
typedef struct file_list {
    size_t count, capacity;
    input_file *items;
    uint64_t size;
} file_list;

/* Adds a file, "-", or in order of name all the files below a folder. Like Spark, it passes over
 * names that start with a dot or an underscore. */
[[nodiscard]] bool file_list_add(context *ctx, file_list *files, const char *path);

void file_list_free(context *ctx, file_list *files);

/* Sets the problem from errno. Returns false. */
bool system_failure(context *ctx, const char *action, const char *name);
