/* jansson's nodes are large and outside the memory budget, so it parses only flat, short values. */
#include "api/input/json/options.h"

#include "api/input/scan/json_syntax.h"
#include "api/options/costs.h"

#include <stdio.h>

bool json_options_is_list(span name)
{
    option named = option_named(name.at, name.length);
    return named < OPTION_LABELS && option_takes_list(option_describe(named));
}

/* What jansson refuses (NaN, a long integer) goes on as text, which options also take.
 * A container becomes an empty object, which none takes. */
static json_t *scalar_of(context *ctx, span value)
{
    constexpr size_t ESCAPE_LENGTH = 6;
    if (!context_allows(ctx, LIMIT_label_bytes,
                        json_opens_container(value.at) ? 0 : value.length / ESCAPE_LENGTH))
        return nullptr;
    json_t *made = json_opens_container(value.at)
                       ? json_object()
                       : json_loadb(value.at, value.length, JSON_DECODE_ANY, nullptr);
    if (!made && *value.at != '"')
        made = json_stringn(value.at, value.length);
    if (!made)
        problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                    "The option value %.*s is not UTF-8 text.", SPAN_SHOWN(value));
    return made;
}

static json_t *array_of(context *ctx, span array)
{
    json_t *made = json_array();
    if (!made)
        problem_out_of_memory(&ctx->problem);
    for (json_walk walk = {.at = array.at}; made && json_walk_next(&walk);) {
        json_t *item = context_allows(ctx, LIMIT_classes, json_array_size(made) + 1)
                           ? scalar_of(ctx, walk.value)
                           : nullptr;
        if (!item || (json_array_append_new(made, item) && !problem_out_of_memory(&ctx->problem))) {
            json_decref(made);
            made = nullptr;
        }
    }
    return made;
}

static json_t *matrix_of(context *ctx, span name, span rows)
{
    json_t *made = json_array();
    size_t cells = 0;
    bool done = made || problem_out_of_memory(&ctx->problem);
    for (json_walk walk = {.at = rows.at}; done && json_walk_next(&walk);) {
        json_t *row =
            *walk.value.at == '[' ? array_of(ctx, walk.value) : scalar_of(ctx, walk.value);
        cells += json_array_size(row) > 0 ? json_array_size(row) : 1;
        done =
            row && (json_array_append_new(made, row) == 0 || problem_out_of_memory(&ctx->problem));
        if (done && cells > MOST_COST_MATRIX_CLASSES * MOST_COST_MATRIX_CLASSES)
            done = problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                               "`%.*s` is for up to %zu classes.", SPAN_SHOWN(name),
                               MOST_COST_MATRIX_CLASSES);
    }
    if (!done)
        json_decref(made);
    return done ? made : nullptr;
}

static json_t *value_of(context *ctx, span name, span value)
{
    if (*value.at != '[')
        return scalar_of(ctx, value);
    option named = option_named(name.at, name.length);
    return named < OPTION_COUNT && option_describe(named)->matrix ? matrix_of(ctx, name, value)
                                                                  : array_of(ctx, value);
}

bool json_options_set(const read_settings *in, span name, span value)
{
    char terminated[128];
    /* Cut short at a zero, it must not become an option's name. */
    snprintf(terminated, sizeof terminated, "%.*s%s", SPAN_SHOWN(name),
             memchr(name.at, '\0', name.length) ? "..." : "");
    json_t *parsed = value_of(in->ctx, name, value);
    bool done = parsed && options_set_json(in->ctx, in->chosen, terminated, parsed);
    json_decref(parsed);
    return done;
}

bool json_options_defer(context *ctx, json_t **deferred, const char *name, span first)
{
    if (option_named(name, strlen(name)) >= OPTION_LABELS)
        return true;
    if (json_object_get(*deferred, name))
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "`%s` is given twice. Remove one.", name);
    /* An unusable value is no fault yet, since this may be an unused column. */
    json_t *value = scalar_of(ctx, first);
    *deferred = *deferred ? *deferred : json_object();
    return json_object_set_new(*deferred, name, value ? value : json_object()) == 0 ||
           problem_out_of_memory(&ctx->problem);
}

bool json_options_set_deferred(const read_settings *in, const json_t *deferred, const char *name,
                               size_t length, size_t rows)
{
    const json_t *first = json_object_get(deferred, name);
    if (length == 1 && first)
        return options_set_json(in->ctx, in->chosen, name, first);
    problem *failure = &in->ctx->problem;
    if (option_named(name, strlen(name)) == OPTION_COUNT)
        options_set_json(in->ctx, in->chosen, name, json_null()); /* names the nearest option */
    else
        problem_set(failure, PROBLEM_INVALID_OPTION, "`%s` takes one value.", name);
    if (length != rows)
        problem_add(failure, " As an extra column, it would need a length of %zu, not %zu.", rows,
                    length);
    return false;
}
