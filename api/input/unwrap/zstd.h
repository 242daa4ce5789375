/* The stage that decompresses zstd. */
#pragma once

#include "api/base/context.h"
#include "api/input/scan/span.h"
#include "api/input/stage.h"

/* Whether data starts with a frame, or with the skippable frame that parallel writers put first. */
bool is_zstd(span head);

/* Takes `next`, which may be NULL after a failure, and closes it if this fails. */
[[nodiscard]] stage *zstd_open(context *ctx, stage *next);
