/* Finds the field that a path such as groups.metrics.recall names. A path passes through lists. */
#pragma once

#include "api/report/field.h"

#include <string.h>

constexpr size_t PATH_MAX_DEPTH = 8;

typedef struct path {
    size_t depth;
    const field *steps[PATH_MAX_DEPTH]; /* from a member of the root down to the field */
} path;

/* In `fields`, this word stands for the usual report. */
static inline bool is_default_path(const char *text)
{
    return strcmp(text, "default") == 0;
}

/* Refuses, in the name of `source`, a path that no reply has, giving the nearest, or one that needs
 * more than `holding`, giving the cause. Before there is data, `holding` is ANY_CONDITIONS. */
[[nodiscard]] bool path_resolve(context *ctx, option source, const field *root, conditions holding,
                                const char *text, path *found);

/* What the library must compute for the path's last `depth - from` steps and all that they usually
 * hold. */
cutline_parts path_parts(const path *found, conditions holding, size_t from);
