/* The micro average: every score of every used class, as one binary problem.
 *
 * With many classes nearly all of those scores are negatives, and sorting them would take several
 * times the input's memory. They are then counted into the gaps between the positives instead. */
#pragma once

#include "tasks/report.h"

/* The micro areas and curves. The classes must have been averaged, which tells the used ones. */
bool cl_micro_average_areas(cl_job *job, const cl_settings *settings, const cutline_data *data,
                            cutline_report *report);

/* Whether that sorts all scores together, and so gains from `micro_ranking`. */
bool cl_micro_average_sorts(const cutline_options *options, const cutline_data *data);
