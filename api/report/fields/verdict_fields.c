#include "api/report/fields/verdict_fields.h"

void find_verdict(cursor *at)
{
    at->value = &at->result->verdict.passed;
}

void find_checks(cursor *at)
{
    at->length = at->result->verdict.count;
}

static void find_check(cursor *at)
{
    at->value = &at->result->verdict.checks[at->index];
}

// clang-format off
#define HOLDER check
#define TEXT_AT(word, member) FOUND(word, FIELD_TEXT, find_pointee, .offset = offsetof(HOLDER, member))
static const field check_fields[] = {
    TEXT_AT(field, field),
    TEXT_AT(operator, relation),
    VALUE(bound),
    VALUE(value),
    VALUE(limit, .usual = IF_ASSURED_GATE),
    VALUE(passed),
    TEXT_AT(reason, reason),
    NAMES(failed, failed, .optional = true),
    {}};
#undef HOLDER
// clang-format on

const field check_entry = {.kind = FIELD_OBJECT, .find = find_check, .members = check_fields};
