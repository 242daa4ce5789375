/* The one case that a test works on. Criterion gives each test a process of its own. */
#include "tests/output/rendering.h"

#include "api/evaluator.h"

#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static limits bounds;
static context ctx = {.limits = &bounds};
static evaluator *job;
static document rows_text = {.ctx = &ctx};
static xmlDoc *parsed;
static xmlXPathObject *answer;
static size_t bytes;

context *case_context()
{
    return &ctx;
}

void forget_case()
{
    evaluator_close(job);
    job = nullptr;
    document_free(&rows_text);
    xmlXPathFreeObject(answer);
    xmlFreeDoc(parsed);
}

static const evaluation *run(const char *query, const char *body, bool comparing)
{
    evaluator_close(job);
    bounds = limits_default();
    job = evaluator_open(&ctx, (evaluator_setup){.comparing = comparing});
    if (!strstr(query, "format="))
        cr_assert(evaluator_set(job, "format", "html")); /* which computes all that plots need */
    char *pairs = strdup(query);
    for (char *rest = pairs, *value; (value = strsep(&rest, "&")) && *value;) {
        const char *name = strsep(&value, "=");
        cr_assert(evaluator_set(job, name, value), "%s", ctx.problem.detail);
    }
    free(pairs);

    bool done = evaluator_begin_body(job, nullptr, nullptr) &&
                evaluator_feed(job, body, strlen(body)) && evaluator_finish(job);
    cr_assert(done, "%s: %s", query, ctx.problem.detail);
    return evaluator_result(job);
}

const evaluation *evaluate_csv(const char *query, const char *csv)
{
    return run(query, csv, false);
}

const evaluation *compare_csv(const char *query, const char *csv)
{
    return run(query, csv, true);
}

static void begin_rows(const char *header)
{
    srand48(6);
    document_free(&rows_text);
    document_text(&rows_text, header);
}

const char *binary_rows(size_t rows, double prevalence, size_t sites)
{
    begin_rows("label,score,rival,site\n");
    for (size_t row = 0; row < rows; row++) {
        int positive = drand48() < prevalence;
        double score = (drand48() + drand48() + 0.7 * positive) / 2.7;
        document_printf(&rows_text, "%d,%.6f,%.2f,site %zu\n", positive, score,
                        (score + drand48()) / 2, row % sites);
    }
    return rows_text.text;
}

const char *rare_rows(size_t rows)
{
    begin_rows("label,score\n");
    for (size_t row = 0; row < rows; row++) {
        int positive = row % 1000 == 0;
        double log_odds = 3 * (drand48() + drand48() + drand48()) - 10.5 + 5.5 * positive;
        document_printf(&rows_text, "%d,%.9f\n", positive, 1 / (1 + exp(-1.4 * log_odds)));
    }
    return rows_text.text;
}

const char *predicted_rows(size_t rows, size_t classes)
{
    begin_rows("label,prediction,site\n");
    for (size_t row = 0; row < rows; row++) {
        size_t truth = row % classes, other = (size_t)lrand48() % classes;
        document_printf(&rows_text, "%zu,%zu,%zu\n", truth, drand48() < 0.7 ? truth : other,
                        row / classes % 2);
    }
    return rows_text.text;
}

const char *scored_rows(size_t rows, size_t classes)
{
    begin_rows("");
    for (size_t row = 0; row < rows; row++) {
        document_printf(&rows_text, "{\"label\":%zu,\"site\":%zu,\"scores\":[", row % classes,
                        row / classes % 2);
        for (size_t class = 0; class < classes; class++) {
            document_number(&rows_text,
                            (double)(lrand48() % 64 + 30 * (class == row % classes)) / 100);
            document_text(&rows_text, class + 1 < classes ? "," : "]}\n");
        }
    }
    return rows_text.text;
}

static void drop_namespaces(xmlNode *node)
{
    for (; node; node = node->next)
        if (node->type == XML_ELEMENT_NODE) {
            node->ns = nullptr;
            drop_namespaces(node->children);
        }
}

static void parse(document *out)
{
    cr_assert_not(out->failed);
    document whole = {.ctx = &ctx};
    char piece[4096];
    for (size_t length; (length = document_read(out, piece, sizeof piece));)
        document_append(&whole, piece, length);
    bytes = whole.length;
    xmlFreeDoc(parsed);
    parsed = xmlReadMemory(whole.text, (int)bytes, nullptr, nullptr, XML_PARSE_NONET);
    cr_assert_not_null(parsed, "not well-formed XML");
    drop_namespaces(xmlDocGetRootElement(parsed));
    document_free(&whole);
}

bool render_svg(plot_kind plot)
{
    document out = {.ctx = &ctx};
    bool drawn = write_svg(&out, evaluator_result(job), plot);
    if (drawn)
        parse(&out);
    document_free(&out);
    return drawn;
}

void render_html()
{
    document out = {.ctx = &ctx};
    write_html(&out, evaluator_result(job));
    parse(&out);
    document_free(&out);
}

size_t rendered_bytes()
{
    return bytes;
}

static void query(xmlXPathObject *(*convert)(xmlXPathObject *), const char *format, va_list values)
{
    char path[512];
    vsnprintf(path, sizeof path, format, values);
    xmlXPathContext *scope = xmlXPathNewContext(parsed);
    xmlXPathFreeObject(answer);
    answer = xmlXPathEval((const xmlChar *)path, scope);
    cr_assert_not_null(answer, "%s", path);
    answer = convert(answer);
    xmlXPathFreeContext(scope);
}

double number_at(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    query(xmlXPathConvertNumber, format, values);
    va_end(values);
    return answer->floatval;
}

const char *text_at(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    query(xmlXPathConvertString, format, values);
    va_end(values);
    return (const char *)answer->stringval;
}
