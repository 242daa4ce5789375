/* Sorts options by where they belong, and stores those of a run. */
#include "server/runs/option_scope.h"

#include "api/output/json_syntax.h"

#include <stdcountof.h>

static const option run_options[] = {OPTION_POSITIVE,  OPTION_CLASSES,      OPTION_TASK,
                                     OPTION_TRANSFORM, OPTION_IGNORE_LABEL, OPTION_DIRECTION};
enum { RUN_OPTION_COUNT = countof(run_options) };

static bool belongs_to_run(option which)
{
    for (size_t i = 0; i < RUN_OPTION_COUNT; i++)
        if (run_options[i] == which)
            return true;
    return false;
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

static void write_value(document *out, const options *chosen, option which)
{
    const char *const *choices = option_describe(which)->choices;
    if (which == OPTION_TASK)
        write_json_string(out, choices[chosen->task]);
    else if (which == OPTION_DIRECTION)
        write_json_string(out, choices[chosen->metrics.direction]);
    else if (which == OPTION_TRANSFORM)
        write_json_string(out, choices[chosen->transform]);
    else if (which == OPTION_IGNORE_LABEL)
        write_labels(out, &chosen->ignore_label);
    else
        write_labels(out, which == OPTION_POSITIVE ? &chosen->positive : &chosen->classes);
}

char *run_options_encode(context *ctx, const options *chosen)
{
    document out = {.ctx = ctx};
    const char *joint = "";
    document_text(&out, "{");
    for (size_t i = 0; i < RUN_OPTION_COUNT; i++) {
        if (!options_has(chosen, run_options[i]))
            continue;
        document_printf(&out, "%s\"%s\":", joint, option_describe(run_options[i])->name);
        write_value(&out, chosen, run_options[i]);
        joint = ",";
    }
    document_text(&out, "}");
    char *text = out.failed ? nullptr : context_string(ctx, out.text, out.length);
    document_free(&out);
    return text;
}

bool run_options_apply(context *ctx, const char *kept, options *chosen, problem_kind conflict)
{
    json_t *object = json_loads(kept, 0, nullptr); /* which has passed its checksum */
    bool done = object || problem_out_of_memory(&ctx->problem);
    for (size_t i = 0; done && i < RUN_OPTION_COUNT; i++) {
        const char *name = option_describe(run_options[i])->name;
        const json_t *value = json_object_get(object, name);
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
