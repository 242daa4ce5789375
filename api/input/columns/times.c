#include "api/input/columns/times.h"

#include "api/base/number.h"
#include "api/input/columns/numbers.h"
#include "api/input/scan/numeral.h"

#include <stdio.h>

static bool put_time(column *self, size_t cell, time_form form, double value)
{
    if (self->time_form && self->time_form != form)
        return column_refuse(self, cell, PROBLEM_INVALID_VALUE,
                             "writes this time in another way than those before it. Write them "
                             "all alike, best as 2027-01-31T08:00:00Z.");
    self->time_form = form;
    return column_put_number(self, cell, value);
}

bool column_put_instant(column *self, size_t cell, instant when)
{
    return put_time(self, cell, TIME_INSTANT, (double)when);
}

bool column_put_time_text(column *self, size_t cell, span text)
{
    double value;
    const time_form form = date_text_read(text.at, text.length, &value);
    if (form)
        return put_time(self, cell, form, value);
    if (is_missing_number(text) || span_is(text, "NaT"))
        return column_put_missing(self, cell);
    if (!span_is_percentage(text) && numeral_read_cell(text, &value))
        return put_time(self, cell, TIME_NUMBER, value);
    return column_refuse(self, cell, PROBLEM_INVALID_VALUE,
                         "has \"%.*s\", which is not a time. Send dates that exist, such as "
                         "2027-01-31T08:00:00Z, or Unix times. Write a zone as an offset, such as "
                         "+01:00, and then the year first.",
                         SPAN_SHOWN(text));
}

static void show(const column *self, size_t row, char text[static NUMBER_MAX_LENGTH + 1])
{
    const double cell = ((const double *)self->cells)[row];
    if (self->time_form != TIME_UNORDERED) {
        *number_format(text, cell) = '\0';
        return;
    }
    const unordered_date parts = {.bits = (uint64_t)cell};
    const char mark = parts.dotted ? '.' : '/';
    const int width = 1 + parts.padded;
    snprintf(text, NUMBER_MAX_LENGTH, "%0*d%c%0*d%c%02d", width, (int)parts.first, mark, width,
             (int)parts.second, mark, (int)parts.third);
}

bool column_settle_times(const column *self)
{
    if (roles[self->role].kind != CELL_TIME)
        return true;
    size_t row;
    const time_fault fault =
        times_settle(self->cells, self->rows, self->time_form, self->in->chosen->time_format, &row);
    if (fault == TIMES_SETTLED)
        return true;
    char shown[NUMBER_MAX_LENGTH + 1];
    show(self, row, shown);
    column_refuse(self, row, PROBLEM_INVALID_VALUE, "has %s", shown);
    problem *failure = &self->in->ctx->problem;
    switch (fault) {
    case TIMES_LACK_ORDER:
        return problem_add(failure,
                           ", and none of its dates shows the order of day, month and year. Set "
                           "`time_format=dmy`, `time_format=mdy` or `time_format=ymd`.");
    case TIMES_FIT_NO_ORDER:
        if (self->in->chosen->time_format != TIMES_AUTO)
            return problem_add(failure,
                               ", which is no date in the order that `time_format` gives.");
        return problem_add(failure, ", so that no order of day, month and year fits all of its "
                                    "dates. Write them all alike, best as 2027-01-31.");
    case TIMES_LOOK_LIKE_DATES:
        return problem_add(failure, ", and all of its numbers could be dates or Unix times. Set "
                                    "`time_format=ymd` for dates, or else `time_format=seconds` or "
                                    "`time_format=milliseconds`.");
    case TIMES_LACK_UNIT:
        return problem_add(failure,
                           ", which is no Unix time between 1973 and 2286. Send dates such as "
                           "2027-01-31T08:00:00Z, or set `time_format=seconds` or "
                           "`time_format=milliseconds`. If these are a spreadsheet's serial days, "
                           "format them there as dates. If they are not times, set `times=none`.");
    case TIMES_MIX_UNITS:
        return problem_add(failure, ", which is a Unix time in another unit than those before it. "
                                    "Send them all in seconds, or all in milliseconds.");
    default:
        return problem_add(failure, ", which lies outside the years 1 to 9999.");
    }
}
