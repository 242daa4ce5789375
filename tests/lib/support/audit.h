/* A whole report held against the definitions. */
#pragma once

#include "scenario.h"

/* Everything but the intervals, the groups and the macro curves. */
void audit(const cutline_report *report, const cutline_data *data, const cutline_options *options);
