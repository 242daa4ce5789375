/* The first stage of a body, or of a file within one. */
#pragma once

#include "api/input/columns/builder.h"
#include "api/input/stage.h"
#include "api/input/unwrap/media_type.h"

/* Chooses the stages for bytes of this type, by the first of them. `layers` is how many wrappings
 * they came out of. */
[[nodiscard]] stage *content_open(builder *columns, const media_type *type, unsigned layers);
