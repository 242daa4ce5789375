/* Instants, and the Gregorian calendar in UTC. As in Unix time, every day has 86,400 seconds. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef int64_t instant; /* milliseconds since 1970 began */

constexpr int64_t SECOND_MS = 1000;
constexpr int64_t MINUTE_MS = 60 * SECOND_MS;
constexpr int64_t HOUR_MS = 60 * MINUTE_MS;
constexpr int64_t DAY_MS = 24 * HOUR_MS;
constexpr int64_t WEEK_MS = 7 * DAY_MS;

/* Where the year 1 starts, on a Monday, and where 9999 ends. */
constexpr instant START_OF_TIME = -719162 * DAY_MS;
constexpr instant END_OF_TIME = 2932897 * DAY_MS;

/* It takes a double, as a column holds its instants so. */
static inline bool is_within_time(double when)
{
    return when >= (double)START_OF_TIME && when < (double)END_OF_TIME;
}

/* Includes `from`, and not `to`. */
typedef struct time_range {
    instant from, to;
} time_range;

typedef struct date {
    unsigned year, month, day; /* each from 1 */
} date;

/* Months vary in length, so they are counted apart. One of the two is 0. */
typedef struct duration {
    int64_t ms, months;
} duration;

static inline bool is_leap_year(unsigned year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static inline unsigned days_in_month(unsigned year, unsigned month)
{
    static constexpr uint8_t days[] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return month == 2 && is_leap_year(year) ? 29 : days[month];
}

static inline bool date_exists(date when)
{
    return when.year - 1 < 9999 && when.month - 1 < 12 &&
           when.day - 1 < days_in_month(when.year, when.month);
}

static inline instant date_start(date when)
{
    static constexpr uint16_t before[] = {0, 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    const unsigned years = when.year - (when.month <= 2); /* those whose February is over */
    const unsigned leap_days = years / 4 - years / 100 + years / 400;
    return START_OF_TIME +
           DAY_MS * (365 * (when.year - 1) + leap_days + before[when.month] + when.day - 1);
}

instant instant_now();

/* `count` times `length` later, but not beyond the ends of time. A month after 31 January is the
 * last day of February. */
instant instant_shift(instant when, duration length, int64_t count);

/* The last boundary of `length` up to `when`. Boundaries count from 1970, but those of whole weeks
 * from a Monday, and those of months from January of the year 0. */
instant instant_floor(instant when, duration length);

/* As 2027-01-31T08:00:00Z, with milliseconds where there are any. */
typedef struct instant_text {
    char text[32];
} instant_text;

instant_text instant_format(instant when);
