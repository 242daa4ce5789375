/* Chooses the writer for a format, and writes problems. */
#include "api/output/writer.h"

#include "api/output/csv.h"
#include "api/output/json.h"
#include "api/output/json_syntax.h"
#include "api/output/people/html.h"
#include "api/output/people/text.h"
#include "api/output/plots/over_time.h"
#include "api/output/plots/svg.h"
#include "api/output/prometheus.h"
#include "api/output/series_json.h"

#include <inttypes.h>

static bool write_plot(document *out, const evaluation *result)
{
    return write_svg(out, result, result->options->plot);
}

/* A writer that can refuse a report is a `try`. */
static const struct {
    const char *media_type;
    void (*write)(document *out, const evaluation *result);
    bool (*try)(document *out, const evaluation *result);
    void (*series)(document *out, const evaluation *result);
} formats[] = {
    [FORMAT_JSON] = {"application/json", .write = write_json, .series = write_series_json},
    [FORMAT_TEXT] = {"text/plain; charset=utf-8", .write = write_text, .series = write_text},
    [FORMAT_HTML] = {"text/html; charset=utf-8", .write = write_html, .series = write_html},
    [FORMAT_SVG] = {"image/svg+xml", .try = write_plot, .series = draw_over_time},
    [FORMAT_MARKDOWN] = {"text/markdown; charset=utf-8", .write = write_markdown,
                         .series = write_markdown},
    [FORMAT_CSV] = {"text/csv; charset=utf-8", .write = write_csv, .series = write_series_csv},
    [FORMAT_PROMETHEUS] = {"text/plain; version=0.0.4; charset=utf-8", .write = write_prometheus},
};

const char *format_media_type(output_format format)
{
    return formats[format].media_type;
}

bool write_evaluation(document *out, const evaluation *result)
{
    output_format format = result->options->format;
    if (result->series && !formats[format].series)
        return problem_set(&out->ctx->problem, PROBLEM_INVALID_OPTION,
                           "A series cannot be written in this `format`.");
    if (result->series)
        formats[format].series(out, result);
    else if (formats[format].write)
        formats[format].write(out, result);
    else if (!formats[format].try(out, result))
        return false;
    return !out->failed;
}

void write_problem_json(document *out, const problem *failure)
{
    const char *code = problem_code(failure->kind);
    document_printf(out,
                    "{\"type\":\"urn:cutline:problem:%s\",\"title\":\"%s\",\"status\":%u,"
                    "\"code\":\"%s\",\"detail\":",
                    code, problem_title(failure->kind), problem_status(failure->kind), code);
    write_json_string(out, failure->detail);
    if (failure->column[0]) {
        document_text(out, ",\"column\":");
        write_json_string(out, failure->column);
    }
    if (failure->row >= 0)
        document_printf(out, ",\"row\":%" PRId64, failure->row);
    if (failure->line >= 0)
        document_printf(out, ",\"line\":%" PRId64, failure->line);
    document_text(out, "}\n");
}
