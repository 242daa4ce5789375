/* An evaluation's warnings, in words. */
#pragma once

#include "api/report/result.h"

/* X(name, code): the warnings that are added to the library's. */
#define EVALUATION_WARNINGS(X)                                                                     \
    X(NO_SCORES, "no_scores")                                                                      \
    X(ZERO_ASSUMED, "class_zero_assumed")                                                          \
    X(COLUMN_UNUSED, "score_column_unused")                                                        \
    X(ALIKE_AT_RECOMMENDED, "all_alike_at_recommended")                                            \
    X(NO_CLASS_CURVES, "no_class_curves")                                                          \
    X(GROUP_CASE, "groups_differ_in_case")

/* The message may hold users' text, and lasts for the call. */
typedef void warning_visitor(void *argument, const char *code, const char *message);

/* Visits the warnings of `report`, which is one of the reports or of their groups, and those of
 * its classes, which name the class. Only those that concern `parts` are visited. */
void evaluation_each_warning(const evaluation *result, const cutline_report *report,
                             cutline_parts parts, warning_visitor *visit, void *argument);
void evaluation_each_pair_warning(const evaluation *result, const cutline_pair *pair,
                                  cutline_parts parts, warning_visitor *visit, void *argument);

/* Visits every warning once. `owner` names the model, pair or group that it is about, or is NULL.
 */
typedef void owned_warning_visitor(void *argument, const char *owner, const char *code,
                                   const char *message);
void evaluation_all_warnings(const evaluation *result, owned_warning_visitor *visit,
                             void *argument);
