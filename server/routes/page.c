/* GET / and GET /web/{file}: the page for browsers, and the usage text for everyone else. */
#include "api/output/writer.h"
#include "server/routes/routes.h"

#include <string.h>

/* Scripts, styles and data come from this server's own files, and from nowhere else. */
static const char page_policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/* X(symbol, name, media type) */
#define WEB_FILES(X)                                                                               \
    X(report_css, "report.css", "text/css")                                                        \
    X(page_css, "page.css", "text/css")                                                            \
    X(page_js, "page.js", "text/javascript")                                                       \
    X(explorer_js, "explorer.js", "text/javascript")                                               \
    X(preview_js, "preview.js", "text/javascript")                                                 \
    X(runs_js, "runs.js", "text/javascript")                                                       \
    X(service_js, "service.js", "text/javascript")                                                 \
    X(settings_js, "settings.js", "text/javascript")                                               \
    X(icon_svg, "icon.svg", "image/svg+xml")                                                       \
    X(example_csv, "example.csv", "text/csv")

#define X(symbol, name, type) extern const char(symbol)[];
WEB_FILES(X)
#undef X
extern const char index_html[], usage_txt[];

static const struct {
    const char *name, *media_type, *text;
} files[] = {
#define X(symbol, name, type) {name, type "; charset=utf-8", symbol},
    WEB_FILES(X)
#undef X
};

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
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        if (strcmp(req->parameters[0], files[i].name) == 0)
            return reply_with(req, files[i].media_type, files[i].text);
    return problem_set(&req->ctx.problem, PROBLEM_NOT_FOUND, "The page has no such file.");
}
