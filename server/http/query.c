/* Options as a URL's query gives them. */
#include "server/http/query.h"

#include <string.h>

/* A query's + stands for a space, but in 1e+3, which is how programs print numbers, it is meant. */
static void restore_exponent_signs(char *value)
{
    for (char *at = value; (at = strpbrk(at, "eE")); at++)
        if (at > value && at[1] == ' ')
            at[1] = '+';
}

bool set_query_option(context *ctx, evaluator *job, const char *name, const char *value)
{
    if (!strchr(value, ' ') || value[strspn(value, "0123456789.eE-, ")])
        return evaluator_set(job, name, value);

    char *numbers = context_string(ctx, value, strlen(value));
    if (!numbers)
        return false;
    restore_exponent_signs(numbers);
    bool set = evaluator_set(job, name, numbers);
    context_free(ctx, numbers);
    return set;
}
