/* Holds the tables of options, problems, warnings and fields against the OpenAPI specification. */
#include "api/evaluation.h"
#include "api/openapi.h"
#include "api/output/json_fields.h"
#include "tests/api/exchange.h"

#include <stdcountof.h>
#include <string.h>

static json_t *specification;

static void load()
{
    json_error_t error;
    specification =
        json_loads(openapi_json, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    cr_assert(specification, "line %d: %s", error.line, error.text);
}

static void unload()
{
    json_decref(specification);
}

TestSuite(specification, .init = load, .fini = unload);

static json_t *component(const char *kind, const char *name, const char *path)
{
    return json_at(json_at(json_at(json_at(specification, "components"), kind), name), path);
}

static bool lists(const json_t *names, const char *name)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (strcmp(json_string_value(json_array_get(names, i)), name) == 0)
            return true;
    return false;
}

/* `names` ends with NULL. */
static void expect_enum(const json_t *listed, const char *const *names)
{
    size_t count = 0;
    for (; names && names[count]; count++)
        cr_expect(lists(listed, names[count]), "%s is not specified", names[count]);
    cr_expect_eq(json_array_size(listed), count, "beside %s", names ? names[0] : "no choices");
}

Test(specification, has_the_version_of_the_library)
{
    cr_expect_str_eq(json_string_value(json_at(specification, "info.version")), cutline_version());
}

Test(specification, has_every_option_as_its_row_describes_it)
{
    for (option which = 0; which < OPTION_COUNT; which++) {
        const option_description *about = option_describe(which);
        const char *text = json_string_value(component("parameters", about->name, "description"));
        cr_assert(text && strcasestr(text, option_summary(about)) &&
                      (!about->details || strstr(text, about->details)),
                  "%s is out of date: run ./dev options", about->name);
        const char *path = option_takes_list(about) ? "schema.items.enum" : "schema.enum";
        expect_enum(component("parameters", about->name, path), about->choices);
        bool in_body = json_at(component("schemas", "Options", "properties"), about->name);
        cr_expect_eq(in_body, about->use != FOR_COLUMNS, "%s", about->name);
    }
}

Test(specification, has_every_problem_and_warning)
{
#define X(name, code, ...) code,
    static const char *const problems[] = {PROBLEMS(X) nullptr};
#define CODE(name, code) code,
    static const char *const warnings[] = {CUTLINE_WARNINGS(X) EVALUATION_WARNINGS(CODE) nullptr};
    expect_enum(component("schemas", "ProblemCode", "enum"), problems);
    expect_enum(component("schemas", "WarningCode", "enum"), warnings);
}

Test(specification, has_every_field_and_no_other)
{
    static const struct {
        const char *schema;
        const field *fields;
        size_t others; /* members that are not plain numbers of the library's */
    } objects[] = {{"OperatingPoint", point_fields, 0},
                   {"Recommendation", recommendation_fields, 1},
                   {"Results", report_fields, 13},
                   {"OverallMetrics", overall_metric_fields, 0},
                   {"Class", class_fields, 4},
                   {"Average", average_fields, 1},
                   {"Intervals", area_interval_fields, 2},
                   {"MetricIntervals", metric_interval_fields, 0},
                   {"ClassIntervals", class_interval_fields, 0},
                   {"Pair", pair_fields, 3}};
    for (size_t i = 0; i < countof(objects); i++) {
        const char *schema = objects[i].schema;
        json_t *properties = component("schemas", schema, "properties");
        size_t count = 0;
        for (const field *next = objects[i].fields; next->key.text; next++, count++) {
            char *name = strndup(next->key.text + 2, strcspn(next->key.text + 2, "\""));
            cr_expect(json_at(properties, name), "%s lacks %s", schema, name);
            cr_expect_eq(lists(component("schemas", schema, "required"), name),
                         next->conditions == ALWAYS, "%s is wrong on whether %s is required",
                         schema, name);
            free(name);
        }
        cr_expect_eq(json_object_size(properties), count + objects[i].others, "%s", schema);
    }
}
