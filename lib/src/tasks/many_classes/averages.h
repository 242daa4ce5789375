/* Macro, micro and weighted averages over a report's classes. */
#pragma once

#include "tasks/report.h"

static inline bool cl_is_used(const cutline_class *entry)
{
    return !(entry->warnings & CL_WARNING(UNUSED_CLASS));
}

/* Precision, recall and the F-scores. Marks the classes that it leaves out as unused. */
void cl_average_rates(cutline_class *classes, const cutline_options *options,
                      cutline_report *report);

/* The macro and weighted areas. */
void cl_average_areas(cutline_report *report);
