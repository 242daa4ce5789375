#include "api/report/requests/selection.h"

#include "api/report/fields/schema.h"
#include "api/report/path.h"

#include <stdio.h>
#include <string.h>

bool selection_check(context *ctx, const options *chosen, bool comparing)
{
    path found;
    for (size_t i = 0; i < chosen->fields.count; i++)
        if (!is_default_path(chosen->fields.items[i]) &&
            !path_resolve(ctx, OPTION_FIELDS, schema_root(comparing), ANY_CONDITIONS,
                          chosen->fields.items[i], &found))
            return false;
    return true;
}

static selection *member_for(context *ctx, selection *parent, const field *member)
{
    selection **link = &parent->members;
    while (*link && (*link)->field != member)
        link = &(*link)->next;
    if (!*link && (*link = context_zeroed(ctx, 1, sizeof **link)))
        (*link)->field = member;
    return *link;
}

static bool has_warnings(const field *holder)
{
    const field *members = field_members(holder);
    return members && field_named(members, "warnings");
}

static bool add_path(context *ctx, evaluation *result, conditions holding, const char *text)
{
    path found;
    selection *named = result->fields, *warned = named;
    if (!path_resolve(ctx, OPTION_FIELDS, named->field, holding, text, &found))
        return false;
    size_t warned_depth = 0;
    for (size_t i = 0; i < found.depth; i++) {
        if (!(named = member_for(ctx, named, found.steps[i])))
            return false;
        if (has_warnings(named->field))
            warned = named, warned_depth = i;
    }
    named->whole = true;
    /* To name the warnings is to ask for all that the usual report gives. */
    cutline_parts usual =
        named->field->kind == FIELD_WARNINGS ? cutline_default_options().parts : 0;
    warned->parts |= usual | path_parts(&found, holding, warned_depth);
    result->settings.parts |= usual | path_parts(&found, holding, 0);
    return true;
}

/* Those of the fields that an option asks for, which stay whatever `fields` names. */
static cutline_parts parts_always_wanted(const field *members, conditions holding)
{
    cutline_parts parts = 0;
    for (const field *next = members; next && next->name; next++) {
        if ((next->needs | next->usual) & ~holding)
            continue;
        if (next->always)
            parts |= next->parts;
        else if (next->kind == FIELD_LIST)
            parts |= parts_always_wanted(field_members(next), holding);
    }
    return parts;
}

/* To give `partial_fpr` is to name its area. */
static bool add_partial_auroc(context *ctx, evaluation *result, conditions holding)
{
    const size_t places = result->fields->whole && holding & IF_GROUPS ? 2 : 1;
    for (size_t in_groups = 0; in_groups < places; in_groups++) {
        char text[64];
        snprintf(text, sizeof text, "%s%s%spartial_auroc", holding & IF_COMPARING ? "models." : "",
                 in_groups ? "groups." : "", holding & IF_BINARY ? "" : "classes.");
        if (!add_path(ctx, result, holding, text))
            return false;
    }
    return true;
}

bool selection_names_drift(const name_list *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (strstr(paths->items[i], "drift"))
            return true;
    return false;
}

bool selection_make(context *ctx, evaluation *result)
{
    const name_list *paths = &result->options->fields;
    const conditions holding = conditions_of(result);
    const cutline_parts always =
        parts_always_wanted(schema_root(result->model_names)->members, holding);
    const bool partial = options_has(result->options, OPTION_PARTIAL_FPR);
    result->settings.parts |= always;
    if (paths->count == 0 && !partial)
        return true;
    selection *root = result->fields = context_zeroed(ctx, 1, sizeof *root);
    if (!root)
        return false;
    root->field = schema_root(result->model_names);
    cutline_parts usual = result->settings.parts;
    root->whole = paths->count == 0;
    result->settings.parts = always;
    for (size_t i = 0; i < paths->count; i++)
        if (is_default_path(paths->items[i]))
            root->whole = true;
        else if (!add_path(ctx, result, holding, paths->items[i]))
            return false;
    if (partial && !add_partial_auroc(ctx, result, holding))
        return false;
    /* To give `reference` is to ask for drift. */
    if (holding & IF_REFERENCE && !root->whole && !selection_names_drift(paths) &&
        !add_path(ctx, result, holding, "drift"))
        return false;
    if (root->whole) {
        root->parts = CUTLINE_ALL_PARTS;
        result->settings.parts |= usual;
    }
    return true;
}

void selection_free(context *ctx, selection *named)
{
    for (selection *next; named; named = next) {
        next = named->next;
        selection_free(ctx, named->members);
        context_free(ctx, named);
    }
}
