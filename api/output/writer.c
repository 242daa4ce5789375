/* Chooses the writer for a format, and writes problems. */
#include "api/output/writer.h"

#include "api/output/html.h"
#include "api/output/json.h"
#include "api/output/json_syntax.h"
#include "api/output/plots/svg.h"
#include "api/output/text.h"

#include <inttypes.h>

const char *format_media_type(output_format format)
{
    static const char *const types[] = {[FORMAT_JSON] = "application/json",
                                        [FORMAT_TEXT] = "text/plain; charset=utf-8",
                                        [FORMAT_HTML] = "text/html; charset=utf-8",
                                        [FORMAT_SVG] = "image/svg+xml"};
    return types[format];
}

bool write_evaluation(document *out, const evaluation *result)
{
    switch (result->options->format) {
    case FORMAT_JSON:
        write_json(out, result);
        break;
    case FORMAT_TEXT:
        write_text(out, result);
        break;
    case FORMAT_HTML:
        write_html(out, result);
        break;
    case FORMAT_SVG:
        if (!write_svg(out, result, result->options->plot))
            return false;
        break;
    }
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
