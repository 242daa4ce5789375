/* Sets of warnings. */
#pragma once

#include <cutline/cutline.h>

#define CL_WARNING(name) ((cutline_warnings)1 << CUTLINE_WARN_##name)

cutline_warnings cl_warnings_concerning(cutline_parts parts);
