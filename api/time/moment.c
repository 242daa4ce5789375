#include "api/time/moment.h"

#include "api/base/number.h"
#include "api/time/settle.h"

#include <inttypes.h>
#include <math.h>
#include <stdcountof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Reads up to a slash or the end, and gives that place; or NULL. */
static const char *take_duration(const char *text, bool count_needed, duration *length)
{
    static const struct {
        const char *name;
        duration length;
    } units[] = {{"ms", {1, 0}},          {"s", {SECOND_MS, 0}}, {"m", {MINUTE_MS, 0}},
                 {"min", {MINUTE_MS, 0}}, {"h", {HOUR_MS, 0}},   {"H", {HOUR_MS, 0}},
                 {"d", {DAY_MS, 0}},      {"D", {DAY_MS, 0}},    {"w", {WEEK_MS, 0}},
                 {"W", {WEEK_MS, 0}},     {"mo", {0, 1}},        {"M", {0, 1}},
                 {"y", {0, 12}},          {"Y", {0, 12}}};
    constexpr size_t MOST_DIGITS = 10; /* so that no product overflows */
    const size_t digits = strspn(text, "0123456789"), letters = strcspn(text + digits, "/");
    const int64_t count = digits ? strtoll(text, nullptr, 10) : !count_needed;
    for (size_t i = 0; i < countof(units) && digits <= MOST_DIGITS && count > 0; i++) {
        if (strlen(units[i].name) != letters || memcmp(units[i].name, text + digits, letters) != 0)
            continue;
        *length = (duration){count * units[i].length.ms, count * units[i].length.months};
        const bool fits = length->ms <= END_OF_TIME - START_OF_TIME && length->months <= 120'000;
        return fits ? text + digits + letters : nullptr;
    }
    return nullptr;
}

bool duration_read(const char *text, duration *length)
{
    const char *end = take_duration(text, true, length);
    return end && !*end;
}

bool has_unit_m(const char *text)
{
    const char *number = text + strcspn(text, "0123456789");
    const char *unit = number + strspn(number, "0123456789");
    return unit[0] == 'm' && strcspn(unit, "/") == 1;
}

duration_text duration_format(duration length)
{
    static const struct {
        const char *name;
        int64_t ms;
    } units[] = {{"d", DAY_MS}, {"h", HOUR_MS}, {"min", MINUTE_MS}, {"s", SECOND_MS}};
    size_t unit = 0;
    while (unit + 1 < countof(units) && length.ms % units[unit].ms != 0)
        unit++;
    duration_text made;
    snprintf(made.text, sizeof made.text, "%" PRId64 "%s",
             length.months ? length.months : length.ms / units[unit].ms,
             length.months ? "mo" : units[unit].name);
    return made;
}

static bool read_relative(const char *text, moment *when)
{
    when->relative = 1;
    if (*text && strchr("-+ ", *text)) {
        const int64_t sign = *text == '-' ? -1 : 1;
        if (!(text = take_duration(text + 1, true, &when->shift)))
            return false;
        when->shift = (duration){sign * when->shift.ms, sign * when->shift.months};
    }
    if (*text == '/')
        text = take_duration(text + 1, false, &when->rounding);
    return text && !*text;
}

static bool read_fixed(const char *text, size_t length, moment *when)
{
    double cell = 0;
    size_t culprit;
    time_form form = date_text_read(text, length, &cell);
    if (!form && number_parse(text, text + length, &cell) == text + length && isfinite(cell))
        form = cell == 0 ? TIME_INSTANT : TIME_NUMBER; /* 0 is the same in any unit */
    if (!form || times_settle(&cell, 1, form, TIMES_AUTO, &culprit) != TIMES_SETTLED)
        return false;
    when->fixed = (instant)cell;
    return true;
}

bool moment_read(const char *text, moment *when)
{
    *when = (moment){};
    if (strncasecmp(text, "now", 3) == 0)
        return read_relative(text + 3, when);
    const size_t length = strlen(text);
    const char *space = strrchr(text, ' ');
    if (read_fixed(text, length, when))
        return true;
    /* Only what follows a time of day can be an offset. */
    if (!space || length > LONGEST_DATE || !memchr(text, ':', (size_t)(space - text)))
        return false;
    char mended[LONGEST_DATE + 1];
    memcpy(mended, text, length + 1);
    mended[space - text] = '+';
    return read_fixed(mended, length, when);
}

instant moment_at(moment when, instant now)
{
    if (!when.relative)
        return when.fixed;
    const instant shifted = instant_shift(now, when.shift, 1);
    return when.rounding.ms || when.rounding.months ? instant_floor(shifted, when.rounding)
                                                    : shifted;
}
