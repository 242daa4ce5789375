#include "api/options/targets.h"

#include <stdcountof.h>
#include <string.h>
#include <strings.h>

static const char *const names[] = {[CUTLINE_AT_THRESHOLD] = "threshold",
                                    [CUTLINE_AT_RECALL] = "recall",
                                    [CUTLINE_AT_FPR] = "fpr",
                                    [CUTLINE_AT_PRECISION] = "precision",
                                    [CUTLINE_AT_ALERT_RATE] = "alert_rate",
                                    [CUTLINE_AT_ALERTS] = "alerts"};

const char *target_kind_name(cutline_target_kind kind)
{
    return names[kind];
}

static bool parse_target(const char *text, cutline_target *target)
{
    text += strspn(text, " ");
    size_t length = strcspn(text, ": ");
    const char *colon = text + length + strspn(text + length, " ");
    for (size_t kind = 0; *colon == ':' && kind < countof(names); kind++)
        if (strlen(names[kind]) == length && strncasecmp(names[kind], text, length) == 0) {
            target->kind = (cutline_target_kind)kind;
            return option_parse_finite(colon + 1, &target->value);
        }
    return false;
}

static bool read_target(context *ctx, const option_item *item, void *value, void *unused)
{
    (void)unused;
    target_list *list = value;
    cutline_target target;
    if (!parse_target(item->text, &target))
        return option_refuse(ctx, item,
                             "items such as fpr:0.01, each of threshold, recall, fpr, precision, "
                             "alert_rate or alerts with a colon and a number");
    cutline_options alone = cutline_default_options();
    alone.at = &target;
    alone.at_count = 1;
    cutline_error error;
    if (cutline_check_options(&alone, &error) != CUTLINE_OK)
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, "`%s` %s, not \"%.80s\".",
                           item->about->name, error.message, item->text);
    if (list->count == CUTLINE_MAX_TARGETS)
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "`%s` may list up to %d items. For every cut, set `max_points=all`.",
                           item->about->name, CUTLINE_MAX_TARGETS);
    cutline_target *items =
        context_reserve(ctx, list->items, &list->capacity, list->count + 1, sizeof *items);
    if (!items)
        return false;
    list->items = items;
    items[list->count++] = target;
    return true;
}

static bool same_targets(const void *first, const void *second)
{
    const target_list *a = first, *b = second;
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->items[i].kind == b->items[i].kind && a->items[i].value == b->items[i].value;
    return same;
}

static void release_targets(context *ctx, void *value)
{
    context_free(ctx, ((target_list *)value)->items);
}

const option_kind target_kind = {"string", false, read_target};
const option_storage target_list_storage = {same_targets, release_targets};
