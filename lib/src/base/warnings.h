/* Sets of warnings. */
#pragma once

#include <cutline/cutline.h>

#define CL_WARNING(name) ((cutline_warnings)1 << CUTLINE_WARN_##name)
