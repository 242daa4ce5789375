#include "api/report/requests/tested.h"

#include "api/report/fields/schema.h"
#include "api/report/path.h"

#include <stdio.h>
#include <string.h>

static constexpr cutline_parts UNCERTAINTY =
    CUTLINE_PART(INTERVALS) | CUTLINE_PART(BOOTSTRAP) | CUTLINE_PART(AVERAGE_INTERVALS);

static bool is_named(const field *step, const char *name)
{
    return strcmp(step->name, name) == 0;
}

/* False unless the path leads to a number at a fixed place in the report, a class or a point. */
static bool locate(const path *found, conditions holding, cutline_field *place)
{
    const field *first = found->steps[0], *last = found->steps[found->depth - 1];
    *place = (cutline_field){.parts = path_parts(found, holding, 0),
                             .sense = last->sense,
                             .holder = is_named(first, "classes")  ? CUTLINE_IN_CLASS
                                       : is_named(first, "points") ? CUTLINE_IN_POINT
                                                                   : CUTLINE_IN_REPORT};
    for (size_t i = place->holder != CUTLINE_IN_REPORT; i < found->depth; i++) {
        /* A recommendation's finder only tells whether there is one. */
        if (found->steps[i]->find && !is_named(found->steps[i], "recommended"))
            return false;
        place->offset += found->steps[i]->offset;
    }
    return last->kind == FIELD_NUMBER && place->parts && !(place->parts & UNCERTAINTY);
}

static bool resolve(context *ctx, option source, conditions holding, const char *text, path *found,
                    cutline_field *place)
{
    if (!path_resolve(ctx, source, schema_root(false), holding, text, found))
        return false;
    return locate(found, holding, place) ||
           problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                       "`%s` names %s, which cannot be tested. Name one number that measures a "
                       "model on all rows, such as auprc, metrics.f1 or classes.recall.",
                       option_describe(source)->name, text);
}

bool tested_check(context *ctx, const options *chosen, bool comparing)
{
    if (chosen->tests.count > 0 && !comparing)
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "`test` applies only to a comparison of two or more models. For the "
                           "intervals of one model, set `confidence` or `bootstrap`.");
    path found;
    cutline_field place;
    for (size_t i = 0; i < chosen->tests.count; i++)
        if (!resolve(ctx, OPTION_TEST, ANY_CONDITIONS, chosen->tests.items[i], &found, &place))
            return false;
    return true;
}

static char *name_of(context *ctx, const evaluation *result, cutline_field place, const char *text)
{
    if (place.holder == CUTLINE_IN_REPORT)
        return context_string(ctx, text, strlen(text));
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", place.index);
    const char *entry = place.holder == CUTLINE_IN_CLASS ? class_name(result, place.index) : digits;
    const size_t size = strlen(text) + strlen(entry) + 2, list = strcspn(text, ".");
    char *name = context_allocate(ctx, size, 1);
    if (name)
        snprintf(name, size, "%.*s.%s%s", (int)list, text, entry, text + list);
    return name;
}

static bool make_room(context *ctx, tested_list *list, size_t count)
{
    tested_field *fields = context_resize(ctx, list->fields, count, sizeof *fields);
    if (!fields)
        return false;
    list->fields = fields;
    cutline_field *places = context_resize(ctx, list->places, count, sizeof *places);
    if (places)
        list->places = places;
    return places != nullptr;
}

size_t tested_index(const tested_list *list, const char *text)
{
    size_t index = 0;
    while (index < list->count && strcmp(list->fields[index].path, text) != 0)
        index++;
    return index;
}

bool tested_add(context *ctx, const evaluation *result, option source, const char *text,
                tested_list *list)
{
    if (tested_index(list, text) < list->count)
        return true;
    path found;
    cutline_field place;
    if (!resolve(ctx, source, conditions_of(result), text, &found, &place))
        return false;
    const size_t entries = place.holder == CUTLINE_IN_CLASS   ? result->class_count
                           : place.holder == CUTLINE_IN_POINT ? result->settings.at_count
                                                              : 1;
    if (!make_room(ctx, list, list->count + entries))
        return false;
    for (; place.index < entries; place.index++) {
        tested_field *added = &list->fields[list->count];
        *added = (tested_field){context_string(ctx, text, strlen(text)),
                                name_of(ctx, result, place, text),
                                found.steps[found.depth - 1]->unit == UNIT_AMOUNT};
        list->places[list->count++] = place;
        if (!added->path || !added->name)
            return false;
    }
    return true;
}

bool tested_prepare(context *ctx, evaluation *result)
{
    const name_list *paths = &result->options->tests;
    for (size_t i = 0; i < paths->count; i++)
        if (!tested_add(ctx, result, OPTION_TEST, paths->items[i], &result->tested))
            return false;
    result->settings.tests = result->tested.places;
    result->settings.test_count = result->tested.count;
    return true;
}

void tested_free(context *ctx, tested_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        context_free(ctx, list->fields[i].path);
        context_free(ctx, list->fields[i].name);
    }
    context_free(ctx, list->fields);
    context_free(ctx, list->places);
    *list = (tested_list){};
}
