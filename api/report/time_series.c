#include "api/report/time_series.h"

#include <stdio.h>

warning_text series_warning_text(const time_series *series, size_t index)
{
    warning_text out;
    snprintf(out.text, sizeof out.text, "In %zu of %zu steps: %s", series->warnings[index].steps,
             series->steps.count, series->warnings[index].message);
    return out;
}
