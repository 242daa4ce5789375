/* Sorts options by where they belong, and stores those of a run. */
#include "server/runs/option_scope.h"

#include "api/output/json_syntax.h"

#include <assert.h>
#include <stdcountof.h>
#include <string.h>

static bool belongs_to_run(option which)
{
    return option_describe(which)->use == FOR_CLASSES;
}

static bool shapes_reading(option which)
{
    return option_describe(which)->use == FOR_READING || option_describe(which)->use == FOR_COLUMNS;
}

/* Whether a cost is given as one number for all rows, which no batch holds. */
static bool gives_number(const options *chosen, option which)
{
#define X(NAME, name, ...)                                                                         \
    if (which == OPTION_##NAME)                                                                    \
        return !isnan(chosen->metrics.name);
    COST_ROLES(X)
#undef X
    return false;
}

/* A report may put a number, or "none", in the place of a stored column of costs. */
static bool overrides_column(const options *chosen, option which)
{
    const option_description *about = option_describe(which);
    return option_takes_number_or_column(about) && chosen->columns[about->role - roles].count == 0;
}

bool options_suit_batch(context *ctx, const options *chosen)
{
    for (option which = 0; which < OPTION_COUNT; which++)
        if (options_has(chosen, which) && !belongs_to_run(which) &&
            (!shapes_reading(which) || gives_number(chosen, which)))
            return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                               "`%s` shapes a report, and is not stored with a batch. Leave it out "
                               "here, and give it when you GET the run.",
                               option_describe(which)->name);
    return true;
}

bool options_suit_report(context *ctx, const options *chosen)
{
    for (option which = 0; which < OPTION_COUNT; which++)
        if (options_has(chosen, which) && shapes_reading(which) && !overrides_column(chosen, which))
            return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                               "`%s` says how to read a body, and this run's have been read. Leave "
                               "it out here, and give it with each batch.",
                               option_describe(which)->name);
    return true;
}

static void write_labels(document *out, const label_set *labels)
{
    for (size_t i = 0; i < labels->count; i++) {
        document_text(out, i > 0 ? "," : "[");
        write_json_string(out, labels->items[i].text);
    }
    document_text(out, "]");
}

/* Each of these options is a choice, or holds labels. */
static void write_value(document *out, const options *chosen, const option_description *about)
{
    const void *value = (const char *)chosen + about->members->offset;
    if (about->choices) {
        size_t choice = 0;
        memcpy(&choice, value, about->members->size); /* little-endian, as the store is */
        write_json_string(out, about->choices[choice]);
    } else {
        assert(about->members->storage == &label_set_storage);
        write_labels(out, value);
    }
}

char *run_options_encode(context *ctx, const options *chosen)
{
    document out = {.ctx = ctx};
    document_text(&out, "{");
    for (option which = 0; which < OPTION_COUNT; which++) {
        const option_description *about = option_describe(which);
        if (belongs_to_run(which) && options_has(chosen, which)) {
            put_key(&out, about->name, strlen(about->name));
            write_value(&out, chosen, about);
        }
    }
    if (chosen->keep.ms || chosen->keep.months)
        put_string(&out, KEY("keep"), duration_format(chosen->keep).text);
    document_text(&out, "}");
    char *text = out.failed ? nullptr : context_string(ctx, out.text, out.length);
    document_free(&out);
    return text;
}

bool run_options_keep(context *ctx, const char *kept, duration *keep)
{
    json_t *object = json_loads(kept, 0, nullptr);
    const char *text = json_string_value(json_object_get(object, "keep"));
    if (!text || !duration_read(text, keep))
        *keep = (duration){};
    const bool done = object || problem_out_of_memory(&ctx->problem);
    json_decref(object);
    return done;
}

bool run_options_differ(const char *first, const char *second)
{
    json_t *a = json_loads(first, 0, nullptr), *b = json_loads(second, 0, nullptr);
    json_object_del(a, "keep");
    json_object_del(b, "keep");
    const bool differ = !json_equal(a, b);
    json_decref(a);
    json_decref(b);
    return differ;
}

bool run_options_lend(context *ctx, const char *kept, options *chosen)
{
    static constexpr option lent[] = {OPTION_TASK, OPTION_CLASSES};
    json_t *object = json_loads(kept, 0, nullptr);
    bool done = object || problem_out_of_memory(&ctx->problem);
    for (size_t i = 0; done && i < countof(lent); i++) {
        const char *name = option_describe(lent[i])->name;
        const json_t *value = json_object_get(object, name);
        chosen->from_run[lent[i]] = value && !options_has(chosen, lent[i]);
        done = !chosen->from_run[lent[i]] || options_set_json(ctx, chosen, name, value);
    }
    json_decref(object);
    return done;
}

bool run_options_apply(context *ctx, const char *kept, options *chosen, problem_kind conflict)
{
    json_t *object = json_loads(kept, 0, nullptr); /* which has passed its checksum */
    bool done = object || problem_out_of_memory(&ctx->problem);
    for (option which = 0; done && which < OPTION_COUNT; which++) {
        const char *name = option_describe(which)->name;
        const json_t *value = belongs_to_run(which) ? json_object_get(object, name) : nullptr;
        done = !value || options_set_json(ctx, chosen, name, value);
        if (!done && ctx->problem.kind == PROBLEM_INVALID_OPTION)
            problem_set(&ctx->problem, conflict,
                        "`%s` differs from the value that the run keeps. Leave it out, or use "
                        "another run. This one keeps %.600s.",
                        name, kept);
    }
    json_decref(object);
    return done;
}
