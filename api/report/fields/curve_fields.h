/* The members of `curves`. */
#pragma once

#include "api/report/field.h"

extern const field curves_fields[];         /* of a cutline_curves */
extern const field average_curves_fields[]; /* of a cutline_average */
