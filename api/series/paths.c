#include "api/series/paths.h"

#include "api/report/fields/schema.h"
#include "api/report/path.h"
#include "api/report/requests/selection.h"

#include <stdio.h>

typedef struct usual_path {
    const char *path;
    conditions needs;
} usual_path;

static const usual_path of_drift[] = {
    {"drift.psi", IF_REFERENCE},
    {"drift.ks", IF_REFERENCE},
    {"drift.alert_rate", IF_REFERENCE | IF_BINARY},
    {"drift.regret", IF_REFERENCE | IF_BINARY},
    {},
};

static const usual_path headline[] = {
    {"auroc", IF_SCORED},
    {"auprc", IF_SCORED},
    {"metrics.accuracy", 0},
    {"metrics.precision", IF_BINARY},
    {"metrics.recall", IF_BINARY},
    {"metrics.f1", IF_BINARY},
    {"averages.macro.f1", IF_MANY_CLASSES},
    {"log_loss", IF_SCORED},
    {"prevalence", IF_BINARY},
    {"rows_unlabelled", IF_REFERENCE},
    {},
};

/* Curves have no place in a series, and the other three are counts of all that was read. */
static bool varies_by_step(const field *about)
{
    if (about->needs & IF_CURVES || about->usual & (IF_DROPPING | IF_IGNORING | IF_STORED))
        return false;
    for (const field *member = field_members(about); member && member->name; member++)
        if (varies_by_step(member))
            return true;
    return about->kind == FIELD_NUMBER || about->kind == FIELD_COUNT || about->kind == FIELD_FLAG ||
           about->kind == FIELD_INTERVAL;
}

bool series_check_fields(context *ctx, const options *chosen)
{
    for (size_t i = 0; i < chosen->fields.count; i++) {
        const char *text = chosen->fields.items[i];
        path found = {};
        if (!is_default_path(text) &&
            !path_resolve(ctx, OPTION_FIELDS, schema_root(false), ANY_CONDITIONS, text, &found))
            return false;
        for (size_t depth = 0; depth < found.depth; depth++)
            if (!varies_by_step(found.steps[depth]))
                return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                                   "`fields` names %s, which is not a number of each step. Name "
                                   "one such as auroc or metrics.f1, or leave `step` out.",
                                   text);
    }
    return true;
}

typedef struct path_list {
    context *ctx;
    name_list *paths;
    size_t capacity;
    const field *group_members; /* NULL where there are no groups */
} path_list;

static bool add_path(path_list *list, const char *text)
{
    for (size_t i = 0; i < list->paths->count; i++)
        if (strcmp(list->paths->items[i], text) == 0)
            return true;
    char head[64], in_groups[256];
    snprintf(head, sizeof head, "%.*s", (int)strcspn(text, "."), text);
    snprintf(in_groups, sizeof in_groups, "groups.%s", text);
    return name_list_append(list->ctx, list->paths, &list->capacity, text) &&
           (!list->group_members || !field_named(list->group_members, head) ||
            name_list_append(list->ctx, list->paths, &list->capacity, in_groups));
}

static bool add_usual(path_list *list, const usual_path *usual, conditions holding)
{
    for (; usual->path; usual++)
        if (!(usual->needs & ~holding) && !add_path(list, usual->path))
            return false;
    return true;
}

bool series_paths(context *ctx, const options *chosen, conditions holding, name_list *paths)
{
    const field *groups = field_named(schema_root(false)->members, "groups");
    path_list list = {ctx, paths, 0, holding & IF_GROUPS ? field_members(groups) : nullptr};
    bool done = add_path(&list, "rows") &&
                (chosen->fields.count > 0 || add_usual(&list, headline, holding));
    for (size_t i = 0; done && i < chosen->fields.count; i++) {
        const char *text = chosen->fields.items[i];
        done = is_default_path(text) ? add_usual(&list, headline, holding) : add_path(&list, text);
    }
    return done && (selection_names_drift(&chosen->fields) || add_usual(&list, of_drift, holding));
}
