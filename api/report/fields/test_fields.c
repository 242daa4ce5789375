#include "api/report/fields/test_fields.h"

#include "api/report/fields/row.h"

void find_tests(cursor *at)
{
    at->value = ((const cutline_pair *)at->value)->tests;
    at->length = at->result->tested.count;
}

static void find_test(cursor *at)
{
    at->value = (const cutline_test *)at->value + at->index;
}

static void find_tested_name(cursor *at)
{
    at->value = at->result->tested.fields[at->index].name;
}

static void find_better(cursor *at)
{
    const size_t model = ((const cutline_test *)at->value)->better;
    at->value = model == CUTLINE_NO_MODEL ? nullptr : at->result->model_names[model];
}

// clang-format off
#define HOLDER cutline_test
static const field test_fields[] = {
    FOUND(field, FIELD_TEXT, find_tested_name, .always = true),
    VALUE(difference),
    VALUE(interval),
    VALUE(p_value),
    VALUE(p_adjusted),
    FOUND(better, FIELD_TEXT, find_better),
    {}};
#undef HOLDER
// clang-format on

const field test_entry = {.kind = FIELD_OBJECT, .find = find_test, .members = test_fields};
