#include "server/routes/runs/listed_numbers.h"

#include "api/output/json_syntax.h"
#include "api/report/fields/schema.h"
#include "api/report/numbers.h"
#include "api/report/path.h"
#include "server/http/query.h"
#include "server/routes/runs/paging.h"
#include "server/routes/runs/routes.h"
#include "server/runs/option_scope.h"

#include <string.h>

typedef struct numbering {
    request *req;
    evaluator *job;
    document members;
    dictionary written; /* their names */
    bool has_options;
} numbering;

bool is_listing_option(const char *name)
{
    return is_paging_option(name) || strcmp(name, "prefix") == 0;
}

static bool set_option(void *argument, const char *name, const char *value)
{
    numbering *self = argument;
    if (is_listing_option(name))
        return true;
    self->has_options = true;
    context *ctx = &self->req->ctx;
    return set_query_option(ctx, self->job, name, value) ||
           (ctx->problem.kind == PROBLEM_UNKNOWN_OPTION &&
            problem_add(&ctx->problem, " The list of runs also takes prefix, limit and after."));
}

static bool open_job(numbering *self)
{
    request *req = self->req;
    self->job = evaluator_open(&req->ctx, (evaluator_setup){.dialect = request_dialect(req)});
    return self->job && request_each_query(req, set_option, self);
}

static bool resolve(context *ctx, const char *text, path *found)
{
    *found = (path){};
    return is_default_path(text) ||
           path_resolve(ctx, OPTION_FIELDS, schema_root(false), ANY_CONDITIONS, text, found);
}

static bool suit_listing(context *ctx, const options *chosen)
{
    if (chosen->fields.count == 0)
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "Options of a report apply to a list of runs only with `fields`, which "
                           "names the numbers to list, as in `fields=auroc`.");
    if (options_has(chosen, OPTION_STEP) || chosen->format != FORMAT_JSON)
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "A list of runs is JSON, with no series. Leave `step` and `format` out, "
                           "or GET one run.");
    for (size_t i = 0; i < chosen->fields.count; i++) {
        path found;
        if (!resolve(ctx, chosen->fields.items[i], &found))
            return false;
        for (size_t depth = 0; depth < found.depth; depth++)
            if (found.steps[depth]->needs & IF_CURVES)
                return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                                   "`fields` names %s, and a list of runs has only single numbers, "
                                   "such as auroc or metrics.f1.",
                                   chosen->fields.items[i]);
    }
    return options_suit_report(ctx, chosen);
}

bool listed_numbers_check(request *req, bool *wanted)
{
    numbering self = {.req = req};
    const bool done = open_job(&self) &&
                      (!self.has_options || (suit_listing(&req->ctx, evaluator_options(self.job)) &&
                                             evaluator_check_options(self.job)));
    *wanted = self.has_options;
    evaluator_close(self.job);
    return done;
}

/* The list has `rows` and `batches` already, as those of the whole run. */
static void write_number(void *argument, const char *name, const field * /*about*/, double value)
{
    numbering *self = argument;
    document *out = &self->members;
    if (strcmp(name, "rows") == 0 || strcmp(name, "batches") == 0 ||
        dictionary_find(&self->written, name, strlen(name)) != DICTIONARY_ABSENT)
        return;
    out->failed |= !dictionary_add(out->ctx, &self->written, name, strlen(name), 0);
    document_text(out, ",");
    write_json_string(out, name);
    document_text(out, ":");
    document_number(out, value);
}

/* A number that is named by itself is always there. */
static void write_nulls(numbering *self)
{
    const name_list *paths = &evaluator_options(self->job)->fields;
    for (size_t i = 0; i < paths->count; i++) {
        path found;
        bool single = resolve(&self->req->ctx, paths->items[i], &found) && found.depth > 0;
        for (size_t depth = 0; single && depth < found.depth; depth++)
            single = found.steps[depth]->kind != FIELD_LIST;
        if (single)
            cursor_visit_number(&(cursor){.field = found.steps[found.depth - 1]}, paths->items[i],
                                write_number, self);
    }
}

static bool compute(numbering *self, run_reading *reading)
{
    context *ctx = &self->req->ctx;
    result_cache *cache = reading->cache;
    digest key = run_reading_digest(reading);
    digest_text(&key, "listed");
    char *known;
    size_t length;
    if (!result_cache_find(ctx, cache, key, &known, &length))
        return false;
    document *out = &self->members;
    if (known) {
        document_append(out, known, length);
        context_free(ctx, known);
        return true;
    }
    if (!run_reading_load(reading) || !evaluator_finish(self->job))
        return false;
    const cursor root = cursor_at_root(evaluator_result(self->job));
    cursor_each_number(&root, write_number, self);
    write_nulls(self);
    if (out->text && !out->failed)
        result_cache_add(cache, key, out->text, out->length);
    return true;
}

/* False for a failure that is the request's, and not the run's. */
static bool write_error(numbering *self, const connection *db)
{
    problem failure = self->req->ctx.problem;
    request_resources_explain(self->req->resources, &failure);
    if (db->failed || problem_status(failure.kind) == problem_status(PROBLEM_OVERLOADED))
        return false;
    problem_spell(&failure, request_dialect(self->req));
    write_nulls(self);
    document *out = &self->members;
    document_text(out, ",\"error\":{");
    put_string(out, KEY("code"), problem_code(failure.kind));
    put_string(out, KEY("detail"), failure.detail);
    document_text(out, "}");
    return true;
}

bool listed_numbers_write(request *req, connection *db, const char *run_name)
{
    numbering self = {req, .members.ctx = &req->ctx};
    bool done = open_job(&self);
    run_reading reading = reading_for(req, self.job, run_name);
    done =
        done &&
        ((run_reading_open(db, &reading) && compute(&self, &reading)) || write_error(&self, db)) &&
        !self.members.failed;
    if (done && self.members.text)
        document_append(&req->reply.body, self.members.text, self.members.length);
    evaluator_close(self.job);
    run_reading_free(&req->ctx, &reading);
    document_free(&self.members);
    dictionary_free(&req->ctx, &self.written);
    return done;
}
