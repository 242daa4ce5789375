/* A reply as single numbers with names, for tables and series. */
#pragma once

#include "api/report/cursor.h"

/* `path` is as for a leaf_visitor. An undefined number is NaN. */
typedef void number_visitor(void *argument, const char *path, const field *about, double value);

/* Visits the leaves that are single numbers: a flag is 0 or 1, and an interval is PATH.low and
 * PATH.high. What lies in a null object is not visited. */
void cursor_each_number(const cursor *object, number_visitor *visit, void *argument);

/* The same for one field of any kind. */
void cursor_visit_number(const cursor *leaf, const char *path, number_visitor *visit,
                         void *argument);
