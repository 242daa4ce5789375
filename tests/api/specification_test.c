/* Holds the tables of options, problems, warnings and fields against the OpenAPI specification. */
#include "api/openapi.h"
#include "api/report/fields/schema.h"
#include "api/report/warning.h"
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

/* Gathers the properties of a schema, through its references, choices and items. */
static void gather(json_t *properties, json_t *schema)
{
    const char *reference = json_string_value(json_object_get(schema, "$ref")), *name;
    if (reference)
        gather(properties, component("schemas", strrchr(reference, '/') + 1, ""));
    static const char *const combinations[] = {"allOf", "anyOf", "oneOf"};
    for (size_t i = 0; i < countof(combinations); i++) {
        json_t *parts = json_object_get(schema, combinations[i]);
        for (size_t index = 0; index < json_array_size(parts); index++)
            gather(properties, json_array_get(parts, index));
    }
    json_t *part = json_object_get(schema, "items");
    if (part)
        gather(properties, part);
    json_object_foreach(json_object_get(schema, "properties"), name, part)
    {
        if (!json_object_get(properties, name))
            json_object_set_new(properties, name, json_pack("{s[]}", "anyOf"));
        json_array_append(json_at(json_object_get(properties, name), "anyOf"), part);
    }
}

/* Notes each field that a schema lacks, and each of its properties that is a field. A schema may
 * serve several paths, so a property need only be a field at one of them. */
static void match(const field *members, json_t *schema, const char *parent, json_t *unmatched)
{
    json_t *properties = json_object(), *property;
    gather(properties, schema);
    const char *name;
    json_object_foreach(properties, name, property)
    {
        char key[32];
        snprintf(key, sizeof key, "%p", (void *)json_at(property, "anyOf.0"));
        if (field_named(members, name) || strcmp(name, "series") == 0) /* it holds other fields */
            json_object_set(unmatched, key, json_null());
        else if (!json_object_get(unmatched, key))
            json_object_set_new(unmatched, key, json_sprintf("%s%s", parent, name));
    }
    for (const field *next = members; next->name; next++) {
        char path[128];
        snprintf(path, sizeof path, "%s%s.", parent, next->name);
        property = json_object_get(properties, next->name);
        cr_expect(property, "%s is not specified", path);
        if (property && field_members(next))
            match(field_members(next), property, path, unmatched);
    }
    json_decref(properties);
}

Test(specification, has_every_field_and_no_other)
{
    json_t *unmatched = json_object(), *path;
    match(schema_root(false)->members, component("schemas", "Report", ""), "", unmatched);
    match(schema_root(true)->members, component("schemas", "Comparison", ""), "", unmatched);
    const char *key;
    json_object_foreach(unmatched, key, path)
        cr_expect(json_is_null(path), "%s is not a field", json_string_value(path));
    json_decref(unmatched);
}
