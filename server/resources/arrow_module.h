/* Loads the module that holds Apache Arrow's libraries, when the first file needs it. */
#pragma once

#include "api/input/arrow/module.h"

/* For a context's `decode_arrow`. Any thread may call it. */
arrow_decoder arrow_module_decode;
