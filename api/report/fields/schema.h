/* Every field of a reply. */
#pragma once

#include "api/report/field.h"

/* The object that is the whole reply: a report, or a comparison. */
const field *schema_root(bool comparing);

/* Members that reports for people go through. Each list ends with a field that has no name. */
extern const field report_fields[];         /* of a cutline_report */
extern const field overall_metric_fields[]; /* of a cutline_report with many classes */
