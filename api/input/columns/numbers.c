#include "api/input/columns/numbers.h"

#include "api/base/number.h"
#include "api/input/scan/numeral.h"

bool column_put_number(column *self, size_t cell, double value)
{
    if (isnan(value))
        return column_put_missing(self, cell);
    if (isinf(value))
        return column_refuse(self, cell / self->width, PROBLEM_INVALID_VALUE,
                             "has an infinite value. Send finite numbers.");
    if (!role_accepts(&roles[self->role], value)) {
        char shown[NUMBER_MAX_LENGTH];
        int length = (int)(number_format(shown, value) - shown);
        return column_refuse(self, cell / self->width, PROBLEM_INVALID_VALUE, "has %.*s. %s",
                             length, shown, roles[self->role].rule);
    }
    ((double *)self->cells)[cell] = value;
    return true;
}

bool column_refuse_large_whole(const column *self, size_t cell, span text)
{
    return column_refuse(self, cell / self->width, PROBLEM_INVALID_VALUE,
                         "has %.*s. Whole numbers beyond 2^53 would be rounded, so that different "
                         "ones tie. Subtract the smallest from all of them, or send their ranks.",
                         SPAN_SHOWN(text));
}

bool column_check_percentages(const column *self)
{
    const double *cells = self->cells, most = fmax(1, self->largest_percentage);
    for (size_t cell = 0; self->has_percentages && cell < self->rows * self->width; cell++)
        if (fabs(cells[cell]) > most)
            return column_refuse(self, cell / self->width, PROBLEM_INVALID_VALUE,
                                 "has %g among percentages. Write a %% after every number, or "
                                 "after none.",
                                 cells[cell]);
    return true;
}

bool column_put_numeral(column *self, size_t cell, span text)
{
    const role_description *about = &roles[self->role];
    bool percentage = span_is_percentage(text);
    double value;
    if (numeral_read_cell(text, &value) && !(percentage && about->whole)) {
        if (about->ranked && numeral_is_too_large_whole(text, '.'))
            return column_refuse_large_whole(self, cell, text);
        self->has_percentages |= percentage;
        if (percentage)
            self->largest_percentage = fmax(self->largest_percentage, fabs(value));
        return column_put_number(self, cell, value);
    }
    if (is_missing_number(text))
        return column_put_missing(self, cell);
    return column_refuse(self, cell / self->width, PROBLEM_INVALID_VALUE,
                         "has \"%.*s\", which is not a number. Send plain numbers, such as %s.",
                         SPAN_SHOWN(text),
                         about->per_class ? "0.25, or pass classes as predictions" : "2");
}
