/* Compares a request's entity tags with a run's revision. */
#include "server/runs/precondition.h"

#include <string.h>

/* No tag holds a space, so this finds a * on any of the header's lines. */
bool is_wildcard(const char *header)
{
    return *header == '*' || strstr(header, ", *");
}

/* Each report's tag holds the revision, which is too long and random to occur by chance. The tags
 * are weak only because a reply may be compressed, so If-Match takes them too. */
static bool matches(const char *header, const run *whole, bool target_exists)
{
    return is_wildcard(header) ? target_exists
                               : *whole->revision && strstr(header, whole->revision);
}

bool preconditions_hold(context *ctx, preconditions given, const run *whole, const char *batch,
                        bool target_exists)
{
    bool lacks_match = given.if_match && !matches(given.if_match, whole, target_exists);
    if (!lacks_match &&
        !(given.if_none_match && matches(given.if_none_match, whole, target_exists)))
        return true;

    const char *name = lacks_match ? "If-Match" : "If-None-Match";
    if (is_wildcard(lacks_match ? given.if_match : given.if_none_match))
        return problem_set(&ctx->problem, PROBLEM_PRECONDITION_FAILED,
                           "%s is *, and %s \"%s\" %s. Nothing was changed.", name,
                           batch ? "batch" : "run", batch ? batch : whole->name,
                           target_exists ? "exists" : "does not exist");
    return problem_set(
        &ctx->problem, PROBLEM_PRECONDITION_FAILED,
        "%s has %s ETag of run \"%s\" as it now stands. Nothing was changed. GET the "
        "run to see its state and its tag.",
        name, lacks_match ? "no" : "an", whole->name);
}
