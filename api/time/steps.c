#include "api/time/steps.h"

#include <string.h>

void steps_extend_to(time_steps *steps, instant last)
{
    steps->count = 1;
    if (steps->length.ms > 0 && last > steps->origin)
        steps->count += (size_t)((last - steps->origin) / steps->length.ms);
    while (last < END_OF_TIME && step_start(steps, steps->count) <= last)
        steps->count++;
}

instant step_start(const time_steps *steps, size_t index)
{
    return instant_shift(steps->origin, steps->length, (int64_t)index);
}

time_range step_range(const time_steps *steps, size_t index)
{
    const instant end = step_start(steps, index + 1);
    const instant to = end < steps->cutoff ? end : steps->cutoff;
    const instant from = steps->window.ms || steps->window.months
                             ? instant_shift(end, steps->window, -1)
                             : step_start(steps, index);
    return (time_range){from < to ? from : to, to};
}

/* Windows of months do not always start in order: 29 and 30 March both lead to 28 February. */
time_range steps_range(const time_steps *steps, size_t first, size_t count)
{
    time_range all = step_range(steps, first + count - 1);
    for (size_t i = first; i < first + count; i++) {
        const instant from = step_range(steps, i).from;
        all.from = from < all.from ? from : all.from;
    }
    return all;
}

static bool are_whole(const time_steps *steps, int64_t unit)
{
    return steps->origin % unit == 0 && steps->length.ms % unit == 0;
}

instant_text step_name(const time_steps *steps, size_t index)
{
    instant_text name = instant_format(step_start(steps, index));
    name.text[strlen("2027-01-31")] = are_whole(steps, DAY_MS) ? '\0' : ' ';
    if (steps->length.ms % MINUTE_MS == 0)
        name.text[strlen("2027-01-31 08:00")] = '\0';
    name.text[strcspn(name.text, "Z")] = '\0';
    return name;
}
