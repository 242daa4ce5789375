/* The report's numbers: the name of each, where the library keeps it, and when it is written. */
#pragma once

#include "api/output/json_syntax.h"

/* What may be true of a report. A field is written when all of its conditions are. */
enum condition {
    ALWAYS = 0,
    IF_BINARY = 1 << 0,
    IF_MULTICLASS = 1 << 1,
    IF_MULTILABEL = 1 << 2,
    IF_MANY_CLASSES = 1 << 3, /* not binary */
    IF_TOP_K = 1 << 4,
    IF_BOOTSTRAP = 1 << 5,
    IF_UNFITTED = 1 << 6 /* the threshold of the metrics was not fitted to the rows */
};

typedef struct field {
    json_prefix key;
    size_t offset;
    unsigned conditions;
    bool interval;
} field;

/* Each list ends with an empty field. */
extern const field point_fields[];          /* of a cutline_point */
extern const field recommendation_fields[]; /* of a cutline_recommendation */
extern const field report_fields[];         /* of a cutline_report */
extern const field overall_metric_fields[]; /* of a cutline_report with many classes */
extern const field class_fields[];          /* of a cutline_class */
extern const field average_fields[];        /* of a cutline_average */
extern const field area_interval_fields[];  /* of a cutline_intervals, as are the next two */
extern const field metric_interval_fields[];
extern const field class_interval_fields[];
extern const field pair_fields[]; /* of a cutline_pair */

void put_fields(document *out, const field *fields, const void *holder, unsigned conditions);
