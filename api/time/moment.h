/* Durations and times as options give them: 7d, 2027-01-31, now-7d/d. */
#pragma once

#include "api/time/calendar.h"

/* An instant, or a rule that gives one. It has no padding, so memcmp compares two. */
typedef struct moment {
    instant fixed;
    int64_t relative;  /* 1 if it counts from now, and then these apply in turn: */
    duration shift;    /* may be negative */
    duration rounding; /* down to a boundary; all zero for none */
} moment;

/* A whole number above 0, and ms, s, m, h, d, w, mo (or M) or y. */
[[nodiscard]] bool duration_read(const char *text, duration *length);

/* Whether the first number in the text has the unit m. Whoever means six months by 6m would lose
 * all but six minutes, so nothing is deleted by it. */
bool has_unit_m(const char *text);

/* For a length of whole seconds, in the largest unit that fits, but for weeks and years. */
typedef struct duration_text {
    char text[24];
} duration_text;

duration_text duration_format(duration length);

/* A date that can be read in one way only, a Unix time, or now[-DURATION][/UNIT]. A query turns a
 * + into a space, so a space is taken for one. */
[[nodiscard]] bool moment_read(const char *text, moment *when);

instant moment_at(moment when, instant now);
