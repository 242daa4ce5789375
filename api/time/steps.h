/* The steps of a series, and the times that each covers. */
#pragma once

#include "api/time/calendar.h"

typedef struct time_steps {
    size_t count;
    instant origin;
    duration length;
    duration window; /* all zero where each step covers itself */
    instant cutoff;  /* no step covers this, or anything later */
} time_steps;

/* Sets `count` so that the last step is the one with `last` in it. There is always one. */
void steps_extend_to(time_steps *steps, instant last);

instant step_start(const time_steps *steps, size_t index);

/* With a window, that is more or less than the step itself. It may be empty. */
time_range step_range(const time_steps *steps, size_t index);

/* The least range that holds those of `count` steps, which is 1 or more. */
time_range steps_range(const time_steps *steps, size_t first, size_t count);

/* A step's start for people: with no more of the time of day than the steps differ in. */
instant_text step_name(const time_steps *steps, size_t index);
