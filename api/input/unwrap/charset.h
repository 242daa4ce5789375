/* The stage that turns text into UTF-8. */
#pragma once

#include "api/base/context.h"
#include "api/input/scan/span.h"
#include "api/input/stage.h"

/* Whether text in this charset, or with none named, is UTF-8 already. */
bool charset_is_utf8(const char *name);

/* Takes `next` over, even when it fails, and fails if that is NULL. */
[[nodiscard]] stage *charset_open(context *ctx, const char *name, stage *next);

/* A terminated copy of a short text in UTF-8; context_free it. */
[[nodiscard]] char *charset_convert(context *ctx, const char *name, span text);
