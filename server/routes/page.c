/* GET / and GET /web/{file}: the page for browsers, and the usage text for everyone else. */
#include "api/output/people/html.h"
#include "api/output/writer.h"
#include "server/routes/handlers.h"

#include <stdcountof.h>
#include <string.h>

/* Scripts, styles and data come from this server's own files, and from nowhere else. */
static const char page_policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

#define UTF_8 "; charset=utf-8"

// clang-format off
static const struct {
    const char *name, *media_type, *text;
} files[] = {
    {"report.css", "text/css" UTF_8, report_css},
    {"page.css", "text/css" UTF_8, (const char[]){
#embed "../web/page.css" suffix(, 0)
    }},
    {"calls.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/calls.js" suffix(, 0)
    }},
    {"columns.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/columns.js" suffix(, 0)
    }},
    {"cuts.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/cuts.js" suffix(, 0)
    }},
    {"decision.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/decision.js" suffix(, 0)
    }},
    {"dom.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/dom.js" suffix(, 0)
    }},
    {"figures.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/figures.js" suffix(, 0)
    }},
    {"marks.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/marks.js" suffix(, 0)
    }},
    {"page.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/page.js" suffix(, 0)
    }},
    {"preview.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/preview.js" suffix(, 0)
    }},
    {"runs.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/runs.js" suffix(, 0)
    }},
    {"service.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/service.js" suffix(, 0)
    }},
    {"settings.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/settings.js" suffix(, 0)
    }},
    {"sources.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/sources.js" suffix(, 0)
    }},
    {"status.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/status.js" suffix(, 0)
    }},
    {"trend.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/trend.js" suffix(, 0)
    }},
    {"view.js", "text/javascript" UTF_8, (const char[]){
#embed "../web/view.js" suffix(, 0)
    }},
    {"icon.svg", "image/svg+xml" UTF_8, (const char[]){
#embed "../web/icon.svg" suffix(, 0)
    }},
    {"example.csv", "text/csv" UTF_8, (const char[]){
#embed "../web/example.csv" suffix(, 0)
    }},
};

static const char index_html[] = {
#embed "../web/index.html" suffix(, 0)
};
static const char usage_txt[] = {
#embed "../web/usage.txt" suffix(, 0)
};
// clang-format on

static bool reply_with(request *req, const char *media_type, const char *text)
{
    req->reply.security_policy = page_policy;
    document_text(reply_begin(&req->reply, 200, media_type), text);
    return true;
}

bool route_page(request *req)
{
    static const char *const types[] = {"text/plain", "text/html"};
    if (request_preferred_type(req, types, 2) == 0)
        return reply_with(req, format_media_type(FORMAT_TEXT), usage_txt);
    return reply_with(req, format_media_type(FORMAT_HTML), index_html);
}

bool route_web_file(request *req)
{
    for (size_t i = 0; i < countof(files); i++)
        if (strcmp(req->parameters[0], files[i].name) == 0)
            return reply_with(req, files[i].media_type, files[i].text);
    return problem_set(&req->ctx.problem, PROBLEM_NOT_FOUND, "The page has no such file.");
}
