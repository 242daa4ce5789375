/* If-Match and If-None-Match, as in RFC 9110, section 13. */
#pragma once

#include "server/store/run.h"

/* The headers' values, or NULL. */
typedef struct preconditions {
    const char *if_match, *if_none_match;
} preconditions;

bool is_wildcard(const char *header);

/* A tag is that of any report on the run as it stands, and `*` asks whether the request's target
 * exists. `batch` names the target, or is NULL if that is the run. */
[[nodiscard]] bool preconditions_hold(context *ctx, preconditions given, const run *whole,
                                      const char *batch, bool target_exists);
