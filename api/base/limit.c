/* The defaults of the limits, and the refusal that names one. */
#include "api/base/limit.h"

#include <inttypes.h>

static const struct {
    const char *flag, *counted;
} descriptions[] = {
#define X(field, flag, value, counted) {flag, counted},
    LIMITS(X)
#undef X
};

limits limits_default()
{
#define X(field, flag, value, counted) value,
    return (limits){{LIMITS(X)}};
#undef X
}

bool limits_allow(const limits *bounds, limit which, uint64_t amount, problem *failure)
{
    return amount <= bounds->most[which] ||
           problem_set(failure, PROBLEM_LIMIT_EXCEEDED,
                       "The request has more than the limit of %" PRIu64
                       " %s. Ask for less, or raise --%s.",
                       bounds->most[which], descriptions[which].counted, descriptions[which].flag);
}
