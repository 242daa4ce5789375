#include "api/output/people/series_tables.h"

#include "api/report/time_series.h"

static constexpr size_t MOST_COLUMNS = 10;

/* Fields from `first` on, as many as fit. Gives the next. */
static size_t print_table(printer *to, size_t slice, size_t first)
{
    const time_series *series = to->result->series;
    size_t shown[MOST_COLUMNS], count = 0;
    for (; first < series->field_count && count < MOST_COLUMNS; first++)
        if (series_has(series, slice, first))
            shown[count++] = first;
    if (count == 0)
        return first;
    if (slice > 0)
        document_printf(&to->words, "Group \"%s\"", series->group_labels[slice - 1].text);
    else
        document_text(&to->words, "All rows");
    print_title(to);
    print_cell(to, "time");
    for (size_t i = 0; i < count; i++)
        print_cell(to, series->fields[shown[i]].path);
    to->medium->end_row(to);
    for (size_t step = 0; step < series->steps.count; step++) {
        print_cell(to, step_name(&series->steps, step).text);
        for (size_t i = 0; i < count; i++)
            print_cell(to, prose_field(&(field){.unit = series->fields[shown[i]].unit},
                                       series_values(series, slice, shown[i])[step])
                               .text);
        to->medium->end_row(to);
    }
    to->medium->close_table(to);
    return first;
}

void print_series(printer *to)
{
    const time_series *series = to->result->series;
    if (to->medium->plots)
        to->medium->plots(to);
    for (size_t slice = 0; slice <= series->group_count && !to->out->failed; slice++)
        for (size_t next = 0; next < series->field_count;)
            next = print_table(to, slice, next);
}
