/* The stage that takes a form apart. */
#pragma once

#include "api/input/columns/builder.h"
#include "api/input/stage.h"
#include "api/input/unwrap/media_type.h"

typedef stage *file_opener(builder *columns, const media_type *type, unsigned layers);

/* `open_file` gives the stage for the form's file, and is passed `columns` and `layers`. */
[[nodiscard]] stage *multipart_open(builder *columns, const char *boundary, file_opener *open_file,
                                    unsigned layers);
