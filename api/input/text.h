/* The stage that reads any text format. */
#pragma once

#include "api/input/columns/builder.h"
#include "api/input/stage.h"
#include "api/input/unwrap/media_type.h"

/* Enough to keep every core busy, yet still in the cache when it is read. */
constexpr size_t TEXT_WINDOW_SIZE = 512 << 10;

[[nodiscard]] stage *text_open(builder *columns, body_format format, size_t window_size);
