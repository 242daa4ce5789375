/* Numbers as people read them, in reports and plots. */
#pragma once

#include "api/base/number.h"
#include "api/output/document.h"
#include "api/report/field.h"

/* Returned by value, so that a call can stand in a format's arguments: prose_rate(x).text. */
typedef struct figure {
    char text[NUMBER_MAX_LENGTH + 8];
} figure;

/* Each gives "n/a" for an undefined value. */
figure prose_rate(double value);    /* 0.9381 */
figure prose_percent(double value); /* 78.4%; never rounded to 0% or 100% */
figure prose_amount(double value);  /* 71,202 or 12.35 */
figure prose_exact(double value);   /* every digit, since a rounded threshold is another cut */
figure prose_p_value(double value); /* 0.0272, or < 0.0001 */

figure prose_field(const field *number, double value);

/* The threshold to deploy, as a figure. Where no probability can stand for the cut, it is on the
 * log-odds scale, and says so. */
figure prose_threshold(const cutline_recommendation *advice);

/* The same for any cut: its threshold to deploy or, where it has none, its log-odds. */
figure prose_cut(double deploy_threshold, double logit_threshold);

/* How the rows were called for `report`'s metrics: "at threshold 0.5", or "as predicted". */
typedef struct phrase {
    char text[64];
} phrase;
phrase prose_basis(const evaluation *result, const cutline_report *report);

/* Whether people are shown this field, which for F-beta would only repeat F1. */
bool is_for_people(const field *number, const evaluation *result);

bool labels_differ_in_threshold(const cutline_report *report);

/* Whether the cells of a confusion matrix are sums of weights, and not numbers of cases. */
bool counts_weight(const evaluation *result);

/* Such as "1,200 rows in 3 batches (4 more dropped)". */
void write_row_counts(document *out, const evaluation *result);
