/* Decides what a column of times means, from all of its values, and turns them into instants. */
#pragma once

#include "api/time/date_text.h"

/* What a request may say of times that could be read in two ways. */
typedef enum time_format : uint8_t {
    TIMES_AUTO,
    TIMES_YMD,
    TIMES_DMY,
    TIMES_MDY,
    TIMES_SECONDS,
    TIMES_MILLISECONDS
} time_format;

typedef enum time_fault : uint8_t {
    TIMES_SETTLED,
    TIMES_LACK_ORDER,      /* dates fit several orders of day, month and year */
    TIMES_FIT_NO_ORDER,    /* or none, or not the one that was stated */
    TIMES_LOOK_LIKE_DATES, /* numbers such as 20270131 */
    TIMES_LACK_UNIT,       /* a number is too small or large for its unit to be evident */
    TIMES_MIX_UNITS,
    TIMES_OUT_OF_RANGE
} time_fault;

/* NaNs stay as they are. After a fault, `culprit` is a cell that shows it and has not changed. */
time_fault times_settle(double *cells, size_t count, time_form form, time_format stated,
                        size_t *culprit);
