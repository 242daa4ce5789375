/* Fills in problems, and looks up their kinds. */
#include "api/base/problem.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *code, *title;
    unsigned status;
} kinds[] = {
#define X(name, code, status, title) {code, title, status},
    PROBLEMS(X)
#undef X
};

bool problem_set(problem *out, problem_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    out->detail[0] = '\0';
    out->named.count = 0;
    message_append(out->detail, &out->named, format, arguments);
    va_end(arguments);
    out->kind = kind;
    out->column[0] = '\0';
    out->row = out->line = -1;
    return false;
}

bool problem_add(problem *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    message_append(out->detail, &out->named, format, arguments);
    va_end(arguments);
    return false;
}

void problem_spell(problem *out, dialect spoken)
{
    message_spell(out->detail, &out->named, spoken);
}

bool problem_locate(problem *out, const char *column, int64_t row, int64_t line)
{
    if (column)
        snprintf(out->column, sizeof out->column, "%s", column);
    if (row >= 0)
        out->row = row;
    if (line >= 0)
        out->line = line;
    return false;
}

bool problem_prefix(problem *out, const char *name)
{
    char place[320];
    int length = snprintf(place, sizeof place, "%.300s: ", name);
    memmove(out->detail + length, out->detail, sizeof out->detail - (size_t)length);
    memcpy(out->detail, place, (size_t)length);
    out->detail[sizeof out->detail - 1] = '\0';
    mentions *named = &out->named;
    while (named->count > 0 && named->items[named->count - 1].end + length >= (int)MESSAGE_BYTES)
        named->count--;
    for (size_t i = 0; i < named->count; i++) {
        named->items[i].start += (uint16_t)length;
        named->items[i].end += (uint16_t)length;
    }
    return false;
}

bool problem_state_place(problem *out)
{
    char place[64];
    if (out->line >= 0)
        snprintf(place, sizeof place, "Line %" PRId64, out->line);
    else if (out->row >= 0)
        snprintf(place, sizeof place, "Row %" PRId64 ", counting from 0", out->row);
    else
        return false;
    return problem_prefix(out, place);
}

bool problem_out_of_memory(problem *out)
{
    return problem_set(out, PROBLEM_OVERLOADED,
                       "There is not enough free memory for this request. Try again shortly.");
}

const char *problem_code(problem_kind kind)
{
    return kinds[kind].code;
}

const char *problem_title(problem_kind kind)
{
    return kinds[kind].title;
}

unsigned problem_status(problem_kind kind)
{
    return kinds[kind].status;
}
