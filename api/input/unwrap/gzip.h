/* The stage that inflates gzip. */
#pragma once

#include "api/base/context.h"
#include "api/input/stage.h"

/* Takes `next` over, even when it fails, and fails if that is NULL. */
[[nodiscard]] stage *gzip_open(context *ctx, stage *next);
