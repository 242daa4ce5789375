/* The fields of an operating point, and of what holds one. */
#pragma once

#include "api/report/field.h"

extern const field point_fields[], binary_metric_fields[];         /* of a cutline_point */
extern const field recommendation_fields[], cases_needed_fields[]; /* of a cutline_recommendation */
extern const field target_entry;                                   /* of the list `points` */
