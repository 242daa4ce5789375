#include "api/time/settle.h"

#include <math.h>

static size_t first_present(const double *cells, size_t count)
{
    size_t first = 0;
    while (first < count && isnan(cells[first]))
        first++;
    return first;
}

/* ---- Dates such as 03/04/27 ----------------------------------------------------------------- */

static unordered_date unordered_in(double cell)
{
    return (unordered_date){.bits = (uint64_t)cell};
}

static date in_order(unordered_date parts, time_format order)
{
    const unsigned a = parts.first, b = parts.second, c = parts.third;
    if (order == TIMES_YMD)
        return (date){parts.padded ? year_in_full(a) : 0, b, c};
    return order == TIMES_DMY ? (date){year_in_full(c), b, a} : (date){year_in_full(c), a, b};
}

/* A bit for each order in which the date exists. */
static unsigned possible_orders(unordered_date parts)
{
    unsigned orders = 0;
    for (time_format order = TIMES_YMD; order <= TIMES_MDY; order++)
        orders |= (unsigned)date_exists(in_order(parts, order)) << order;
    return orders;
}

static time_fault settle_order(double *cells, size_t count, time_format stated, size_t *culprit)
{
    unsigned orders = stated >= TIMES_YMD && stated <= TIMES_MDY ? 1U << stated : ~0U;
    bool dotted = true;
    for (size_t i = 0; i < count; i++) {
        if (isnan(cells[i]))
            continue;
        dotted &= unordered_in(cells[i]).dotted;
        if (!(orders &= possible_orders(unordered_in(cells[i])))) {
            *culprit = i;
            return TIMES_FIT_NO_ORDER;
        }
    }
    /* Every spreadsheet that writes dots before a year puts the day first. */
    const time_format order =
        dotted && orders >> TIMES_DMY & 1 ? TIMES_DMY : (time_format)__builtin_ctz(orders);
    if (orders != 1U << order && !(dotted && order == TIMES_DMY)) {
        for (*culprit = 0; *culprit < count; ++*culprit) {
            const unordered_date parts = unordered_in(isnan(cells[*culprit]) ? 0 : cells[*culprit]);
            if (parts.first != parts.second || (order == TIMES_YMD && parts.first != parts.third))
                return TIMES_LACK_ORDER;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (isnan(cells[i]))
            continue;
        const unordered_date parts = unordered_in(cells[i]);
        cells[i] = (double)(date_start(in_order(parts, order)) + (int64_t)parts.clock);
    }
    return TIMES_SETTLED;
}

/* ---- Numbers -------------------------------------------------------------------------------- */

/* Reads 20270131, and the same with hours, minutes or seconds after it. NaN if it is not one. */
static double run_together(double number)
{
    if (!(number >= 1e7 && number < 1e14) || number != floor(number))
        return NAN;
    uint64_t digits = (uint64_t)number;
    while (digits < 10'000'000'000'000)
        digits *= 100;
    unsigned pair[5];
    for (size_t i = 5; i-- > 0; digits /= 100)
        pair[i] = (unsigned)(digits % 100);
    const date day = {(unsigned)digits, pair[0], pair[1]};
    if (digits < 1900 || digits > 2099 || !date_exists(day) || pair[2] > 23 || pair[3] > 59 ||
        pair[4] > 59)
        return NAN;
    return (double)(date_start(day) + ((pair[2] * 60 + pair[3]) * 60 + pair[4]) * SECOND_MS);
}

static size_t first_not_run_together(const double *cells, size_t count)
{
    size_t i = 0;
    while (i < count && (isnan(cells[i]) || !isnan(run_together(cells[i]))))
        i++;
    return i;
}

/* From 1973 to 2286, seconds and their thousandths, millionths and billionths do not overlap. */
static constexpr double FEWEST_SECONDS = 1e8;
static constexpr double MOST_SECONDS = 1e10;

/* Ticks in a second, or 0. */
static double evident_unit(double number)
{
    static constexpr double units[] = {1, 1e3, 1e6, 1e9};
    for (size_t i = 0; i < 4; i++)
        if (number >= FEWEST_SECONDS * units[i] && number < MOST_SECONDS * units[i])
            return units[i];
    return 0;
}

static time_fault settle_unit(double *cells, size_t count, time_format stated, size_t *culprit)
{
    const bool evident = stated != TIMES_SECONDS && stated != TIMES_MILLISECONDS;
    const double unit = evident ? evident_unit(cells[*culprit]) : stated == TIMES_SECONDS ? 1 : 1e3;
    const double low = unit * (evident ? FEWEST_SECONDS : (double)START_OF_TIME / 1e3);
    const double high = unit * (evident ? MOST_SECONDS : (double)END_OF_TIME / 1e3);
    for (size_t i = 0; i < count; i++) {
        if (cells[i] < low || cells[i] >= high) {
            *culprit = i;
            if (!evident)
                return TIMES_OUT_OF_RANGE;
            return evident_unit(cells[i]) > 0 ? TIMES_MIX_UNITS : TIMES_LACK_UNIT;
        }
        /* The double nearest to a whole millisecond may lie just below it. */
        const double ms = unit == 1 ? cells[i] * 1e3 : cells[i] / (unit / 1e3);
        cells[i] = floor(ms + 5e-4);
    }
    return TIMES_SETTLED;
}

static time_fault settle_numbers(double *cells, size_t count, time_format stated, size_t *culprit)
{
    if (stated == TIMES_SECONDS || stated == TIMES_MILLISECONDS)
        return settle_unit(cells, count, stated, culprit);
    const size_t other = first_not_run_together(cells, count);
    if (stated != TIMES_YMD)
        return other == count ? TIMES_LOOK_LIKE_DATES : settle_unit(cells, count, stated, culprit);
    if (other < count) {
        *culprit = other;
        return TIMES_FIT_NO_ORDER;
    }
    for (size_t i = 0; i < count; i++)
        cells[i] = run_together(cells[i]);
    return TIMES_SETTLED;
}

time_fault times_settle(double *cells, size_t count, time_form form, time_format stated,
                        size_t *culprit)
{
    *culprit = first_present(cells, count);
    if (*culprit == count)
        return TIMES_SETTLED;
    if (form == TIME_UNORDERED)
        return settle_order(cells, count, stated, culprit);
    if (form != TIME_INSTANT)
        return settle_numbers(cells, count, stated, culprit);
    for (*culprit = 0; *culprit < count; ++*culprit)
        if (!isnan(cells[*culprit]) && !is_within_time(cells[*culprit]))
            return TIMES_OUT_OF_RANGE;
    return TIMES_SETTLED;
}
