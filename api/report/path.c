#include "api/report/path.h"

#include "api/base/spelling.h"

#include <stdio.h>
#include <string.h>

static constexpr size_t PATH_BYTES = 128;

/* Two members may share a name where their conditions exclude each other, so each is tried. */
static bool follow(const field *members, conditions holding, const char *text, path *found)
{
    size_t length = strcspn(text, "."), depth = found->depth;
    for (const field *next = members; next && next->name && depth < PATH_MAX_DEPTH; next++) {
        if (next->name_length != length || memcmp(next->name, text, length) != 0 ||
            next->needs & ~holding)
            continue;
        found->steps[depth] = next;
        found->depth = depth + 1;
        if (text[length] == '\0' || follow(field_members(next), holding, text + length + 1, found))
            return true;
    }
    return false;
}

typedef struct suggestion {
    const char *typed;
    size_t distance;
    char nearest[PATH_BYTES], path[PATH_BYTES];
} suggestion;

/* A path whose start was left out, such as recall, is nearest to the shortest that ends so. */
static void weigh(suggestion *search, size_t depth)
{
    for (const char *tail = search->path; tail;
         tail = strchr(tail, '.') ? strchr(tail, '.') + 1 : nullptr) {
        spelling apart = {.typed = search->typed};
        spelling_offer(&apart, tail);
        size_t distance = apart.distance * PATH_MAX_DEPTH + (tail > search->path ? depth : 0);
        if (distance < search->distance) {
            search->distance = distance;
            memcpy(search->nearest, search->path, sizeof search->path);
        }
    }
}

static void suggest(suggestion *search, const field *members, size_t length, size_t depth)
{
    for (const field *next = members; next && next->name; next++) {
        int added = snprintf(search->path + length, PATH_BYTES - length, "%s%s", length ? "." : "",
                             next->name);
        weigh(search, depth);
        suggest(search, field_members(next), length + (size_t)added, depth + 1);
    }
}

bool path_resolve(context *ctx, option source, const field *root, conditions holding,
                  const char *text, path *found)
{
    const char *name = option_describe(source)->name;
    *found = (path){};
    if (follow(root->members, holding, text, found))
        return true;
    *found = (path){};
    if (follow(root->members, ANY_CONDITIONS, text, found)) {
        conditions needs = 0;
        for (size_t i = 0; i < found->depth; i++)
            needs |= found->steps[i]->needs;
        problem_set(&ctx->problem, PROBLEM_INVALID_OPTION, "`%s` names %s, which needs ", name,
                    text);
        return problem_add_condition(&ctx->problem, needs & ~holding);
    }
    suggestion search = {.typed = text, .distance = SIZE_MAX};
    suggest(&search, root->members, 0, 0);
    return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                       "`%s` names \"%.80s\", which is not in the report. The nearest is \"%s\".",
                       name, text, search.nearest);
}

static cutline_parts usual_parts(const field *members, conditions holding)
{
    cutline_parts parts = 0;
    for (const field *next = members; next && next->name; next++)
        if (!((next->needs | next->usual) & ~holding))
            parts |= next->parts | usual_parts(field_members(next), holding);
    return parts;
}

cutline_parts path_parts(const path *found, conditions holding, size_t from)
{
    cutline_parts parts = usual_parts(field_members(found->steps[found->depth - 1]), holding);
    for (size_t i = from; i < found->depth; i++)
        parts |= found->steps[i]->parts;
    return parts;
}
