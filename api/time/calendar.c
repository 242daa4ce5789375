#include "api/time/calendar.h"

#include <stdio.h>
#include <time.h>

static constexpr int64_t MONTHS_IN_YEAR = 12;
static constexpr instant FIRST_MONDAY = 4 * DAY_MS;

static int64_t remainder_of(int64_t value, int64_t divisor)
{
    return (value % divisor + divisor) % divisor;
}

static instant clamped(instant when)
{
    return when < START_OF_TIME ? START_OF_TIME : when > END_OF_TIME ? END_OF_TIME : when;
}

static date date_of(instant when)
{
    constexpr int64_t MEAN_YEAR_MS = 146097 * DAY_MS / 400;
    date found = {(unsigned)((when - START_OF_TIME) / MEAN_YEAR_MS) + 2, 1, 1};
    while (date_start(found) > when)
        found.year--;
    for (found.month = 12; date_start(found) > when;)
        found.month--;
    found.day += (unsigned)((when - date_start(found)) / DAY_MS);
    return found;
}

instant instant_now()
{
    struct timespec now = {};
    timespec_get(&now, TIME_UTC);
    return now.tv_sec * SECOND_MS + now.tv_nsec / 1'000'000;
}

static int64_t months_until(date when)
{
    return when.year * MONTHS_IN_YEAR + when.month - 1;
}

static instant day_of_month(int64_t months, unsigned day)
{
    if (months < MONTHS_IN_YEAR || months >= 10000 * MONTHS_IN_YEAR)
        return months < MONTHS_IN_YEAR ? START_OF_TIME : END_OF_TIME;
    date found = {(unsigned)(months / MONTHS_IN_YEAR), (unsigned)(months % MONTHS_IN_YEAR) + 1,
                  day};
    const unsigned last = days_in_month(found.year, found.month);
    found.day = day < last ? day : last;
    return date_start(found);
}

instant instant_shift(instant when, duration length, int64_t count)
{
    if (length.months == 0)
        return clamped(when + count * length.ms);
    const date start = date_of(when);
    return clamped(day_of_month(months_until(start) + count * length.months, start.day) +
                   remainder_of(when, DAY_MS));
}

instant instant_floor(instant when, duration length)
{
    if (length.months > 0)
        return day_of_month(months_until(date_of(when)) / length.months * length.months, 1);
    const instant origin = length.ms % WEEK_MS == 0 ? FIRST_MONDAY : 0;
    return clamped(when - remainder_of(when - origin, length.ms));
}

instant_text instant_format(instant when)
{
    instant_text out;
    const date day = date_of(when);
    const int64_t clock = remainder_of(when, DAY_MS);
    size_t length = (size_t)snprintf(out.text, sizeof out.text, "%04u-%02u-%02uT%02d:%02d:%02d",
                                     day.year, day.month, day.day, (int)(clock / HOUR_MS),
                                     (int)(clock / MINUTE_MS % 60), (int)(clock / SECOND_MS % 60));
    if (clock % SECOND_MS)
        snprintf(out.text + length, sizeof out.text - length, ".%03dZ", (int)(clock % SECOND_MS));
    else
        snprintf(out.text + length, sizeof out.text - length, "Z");
    return out;
}
