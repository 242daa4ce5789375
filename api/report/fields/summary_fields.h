/* The members of `group_summary`. */
#pragma once

#include "api/report/field.h"

extern const field group_summary_fields[]; /* of a cutline_group_summary */

void find_group_summary(cursor *at);
