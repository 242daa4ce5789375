/* The members of `drift`. With many classes, the whole has only the distances. */
#pragma once

#include "api/report/field.h"

extern const field drift_fields[], distance_fields[];
