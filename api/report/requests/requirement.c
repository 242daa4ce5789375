#include "api/report/requests/requirement.h"

#include "api/report/fields/schema.h"

#include <stdcountof.h>
#include <string.h>

static bool skip_start(const char **text, const char *start)
{
    bool starts = strncmp(*text, start, strlen(start)) == 0;
    *text += starts ? strlen(start) : 0;
    return starts;
}

static bool split(const char *text, requirement *parsed)
{
    static const char *const relations[] = {">=", "<=", ">", "<"};
    size_t length = strcspn(text, " <>");
    if (length == 0 || length >= sizeof parsed->field)
        return false;
    memcpy(parsed->field, text, length);
    text += length + strspn(text + length, " ");
    for (size_t i = 0; i < countof(relations) && !parsed->relation; i++)
        if (skip_start(&text, relations[i]))
            parsed->relation = relations[i];
    return parsed->relation && option_parse_finite(text, &parsed->bound);
}

bool requirement_parse(context *ctx, const char *text, bool comparing, conditions holding,
                       requirement *parsed)
{
    *parsed = (requirement){.own_path = parsed->field};
    if (!split(text, parsed))
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "`require` takes a path, one of >=, <=, > and <, and a number, as in "
                           "auroc>=0.9, not \"%.80s\". In a shell, put it in quotes.",
                           text);
    parsed->of_change = skip_start(&parsed->own_path, "change.");
    if (parsed->of_change && !(comparing && holding & IF_BASELINE))
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "`require` names %.96s, which needs a comparison with `baseline`.",
                           parsed->field);
    if (comparing && !parsed->of_change && !skip_start(&parsed->own_path, "models."))
        parsed->of_comparison = strncmp(parsed->own_path, "pairs.", strlen("pairs.")) == 0;
    if (!path_resolve(ctx, OPTION_REQUIRE, schema_root(parsed->of_comparison), holding,
                      parsed->own_path, &parsed->steps))
        return false;
    field_kind kind = parsed->steps.steps[parsed->steps.depth - 1]->kind;
    bool is_number = kind == FIELD_NUMBER || kind == FIELD_COUNT ||
                     (kind == FIELD_INTERVAL && !parsed->of_change);
    return (is_number && strncmp(parsed->own_path, "checks", strlen("checks")) != 0) ||
           problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                       "`require` names %s, which is not a number that can be bounded.",
                       parsed->field);
}

bool requirement_is_met(const requirement *rule, double value)
{
    if (value == rule->bound)
        return rule->relation[1] == '=';
    return is_floor(rule) ? value > rule->bound : value < rule->bound;
}
