#include "api/output/series_json.h"

#include "api/output/json_syntax.h"
#include "api/report/time_series.h"

static void put_slice(document *out, const time_series *series, size_t slice, const document *times)
{
    put_syntax(out, KEY("series"), "{\"time\":[");
    document_append(out, times->text, times->length);
    document_text(out, "]");
    for (size_t i = 0; i < series->field_count; i++) {
        if (!series_has(series, slice, i))
            continue;
        put_string(out, ITEM, series->fields[i].path);
        document_text(out, ":[");
        document_numbers(out, series_values(series, slice, i), series->steps.count);
        document_text(out, "]");
    }
    document_text(out, "}");
}

static void put_groups(document *out, const time_series *series, const document *times)
{
    const size_t width = series->group_columns;
    put_syntax(out, KEY("groups"), "[");
    for (size_t group = 0; group < series->group_count && !out->failed; group++) {
        put_syntax(out, ITEM, "{\"group\":");
        document_text(out, width > 1 ? "[" : "");
        for (size_t column = 0; column < width; column++) {
            document_text(out, column > 0 ? "," : "");
            write_json_label(out, &series->group_values[group * width + column]);
        }
        document_text(out, width > 1 ? "]" : "");
        put_slice(out, series, 1 + group, times);
        document_text(out, "}");
    }
    document_text(out, "]");
}

static void put_warnings(document *out, const time_series *series)
{
    put_syntax(out, KEY("warnings"), "[");
    for (size_t i = 0; i < series->warning_count; i++) {
        put_syntax(out, ITEM, "{");
        put_string(out, KEY("code"), series->warnings[i].code);
        put_string(out, KEY("message"), series_warning_text(series, i).text);
        document_text(out, "}");
    }
    document_text(out, "]");
}

void write_series_json(document *out, const evaluation *result)
{
    const time_series *series = result->series;
    document times = {.ctx = out->ctx};
    for (size_t step = 0; step < series->steps.count; step++)
        document_printf(&times, "%s\"%s\"", step ? "," : "",
                        instant_format(step_start(&series->steps, step)).text);
    out->failed |= times.failed;
    if (!out->failed) {
        document_text(out, "{");
        put_slice(out, series, 0, &times);
        if (series->fields[0].of_groups)
            put_groups(out, series, &times);
        put_warnings(out, series);
        document_text(out, "}\n");
    }
    document_free(&times);
}
