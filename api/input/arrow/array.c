/* Reads Arrow's format strings and its layouts of text and lists. */
#include "api/input/arrow/array.h"

#include <stdcountof.h>
#include <stdlib.h>

static constexpr int64_t DAY = 86400;

/* A format that ends in a colon has parameters after it. */
static const struct {
    const char *format;
    arrow_kind kind;
    size_t size;
    const char *dtype;
    int64_t ticks_in_a_day;
} formats[] = {
    {"g", ARROW_NUMBER, .size = 8, .dtype = "F64"},
    {"f", ARROW_NUMBER, .size = 4, .dtype = "F32"},
    {"e", ARROW_NUMBER, .size = 2, .dtype = "F16"},
    {"l", ARROW_NUMBER, .size = 8, .dtype = "I64"},
    {"i", ARROW_NUMBER, .size = 4, .dtype = "I32"},
    {"s", ARROW_NUMBER, .size = 2, .dtype = "I16"},
    {"c", ARROW_NUMBER, .size = 1, .dtype = "I8"},
    {"L", ARROW_NUMBER, .size = 8, .dtype = "U64"},
    {"I", ARROW_NUMBER, .size = 4, .dtype = "U32"},
    {"S", ARROW_NUMBER, .size = 2, .dtype = "U16"},
    {"C", ARROW_NUMBER, .size = 1, .dtype = "U8"},
    {"b", ARROW_BOOLEAN, .dtype = "BOOL"},
    {"n", ARROW_NULL, .size = 0},
    {"d:", ARROW_DECIMAL, .size = 16},
    {"u", ARROW_TEXT, .size = 4},
    {"U", ARROW_TEXT, .size = 8},
    {"vu", ARROW_TEXT_VIEW, .size = 16},
    /* Older writers of Parquet do not mark their text as such. */
    {"z", ARROW_TEXT, .size = 4},
    {"Z", ARROW_TEXT, .size = 8},
    {"vz", ARROW_TEXT_VIEW, .size = 16},
    {"w:", ARROW_FIXED_BYTES, .size = 0},
    {"tdD", ARROW_INSTANT, .size = 4, .ticks_in_a_day = 1},
    {"tdm", ARROW_INSTANT, .size = 8, .ticks_in_a_day = DAY * 1'000},
    {"tss:", ARROW_INSTANT, .size = 8, .ticks_in_a_day = DAY},
    {"tsm:", ARROW_INSTANT, .size = 8, .ticks_in_a_day = DAY * 1'000},
    {"tsu:", ARROW_INSTANT, .size = 8, .ticks_in_a_day = DAY * 1'000'000},
    {"tsn:", ARROW_INSTANT, .size = 8, .ticks_in_a_day = DAY * 1'000'000'000},
    {"+l", ARROW_LIST, .size = 4},
    {"+L", ARROW_LIST, .size = 8},
    {"+vl", ARROW_LIST_VIEW, .size = 4},
    {"+vL", ARROW_LIST_VIEW, .size = 8},
    {"+w:", ARROW_FIXED_LIST, .size = 0},
};

static bool has_format(const struct ArrowSchema *schema, const char *format)
{
    return !schema->dictionary && strcmp(schema->format, format) == 0;
}

static bool is_list_of(const struct ArrowSchema *schema, const char *format)
{
    return (has_format(schema, "+l") || has_format(schema, "+L")) &&
           has_format(schema->children[0], format);
}

static bool is_spark_vector(const struct ArrowSchema *schema)
{
    static const char *const names[VECTOR_MEMBERS] = {"type", "size", "indices", "values"};
    struct ArrowSchema **members = schema->children;
    if (!has_format(schema, "+s") || schema->n_children != VECTOR_MEMBERS)
        return false;
    for (size_t i = 0; i < VECTOR_MEMBERS; i++)
        if (!members[i]->name || strcmp(members[i]->name, names[i]) != 0)
            return false;
    return has_format(members[VECTOR_TYPE], "c") && has_format(members[VECTOR_SIZE], "i") &&
           is_list_of(members[VECTOR_INDICES], "i") && is_list_of(members[VECTOR_VALUES], "g");
}

/* A decimal's parameters are its precision, its scale and perhaps its bits. */
static arrow_type with_parameters(arrow_type type, const char *parameters)
{
    char *rest;
    if (type.kind == ARROW_FIXED_BYTES || type.kind == ARROW_FIXED_LIST)
        type.size = strtoul(parameters, nullptr, 10);
    if (type.kind != ARROW_DECIMAL)
        return type;
    const char *comma = strchr(parameters, ',');
    if (!comma)
        return (arrow_type){};
    type.scale = strtol(comma + 1, &rest, 10);
    if (*rest == ',')
        type.size = strtoul(rest + 1, nullptr, 10) / 8;
    return type.size == 4 || type.size == 8 || type.size == 16 ? type : (arrow_type){};
}

arrow_type arrow_type_of(const struct ArrowSchema *schema)
{
    size_t length = strcspn(schema->format, ":");
    span head = {schema->format, length + (schema->format[length] == ':')};
    for (size_t i = 0; i < countof(formats); i++) {
        if (!span_is(head, formats[i].format))
            continue;
        const char *name = formats[i].dtype;
        arrow_type type = {.kind = schema->dictionary ? ARROW_DICTIONARY : formats[i].kind,
                           .size = formats[i].size,
                           .number = name ? dtype_named((span){name, strlen(name)}) : nullptr,
                           .scale = formats[i].ticks_in_a_day};
        return with_parameters(type, head.at + head.length);
    }
    return (arrow_type){.kind = is_spark_vector(schema) ? ARROW_SPARK_VECTOR : ARROW_UNSUPPORTED};
}

const struct ArrowSchema *arrow_value_schema(const struct ArrowSchema *schema, size_t *rank)
{
    if (is_spark_vector(schema))
        schema = schema->children[VECTOR_VALUES];
    for (*rank = 0; arrow_is_list(arrow_type_of(schema).kind); ++*rank)
        schema = schema->children[0];
    return schema->dictionary ? schema->dictionary : schema;
}

size_t arrow_valid_run(const arrow_array *array, arrow_range range)
{
    if (array->type.kind != ARROW_NULL && array->data->null_count == 0)
        return range.count;
    size_t count = 0;
    while (count < range.count && !arrow_is_null(array, range.first + count))
        count++;
    return count;
}

static arrow_range between_offsets(const arrow_array *array, size_t index)
{
    size_t first = arrow_size_at(array, 1, index);
    return (arrow_range){first, arrow_size_at(array, 1, index + 1) - first};
}

span arrow_text(const arrow_array *array, size_t index)
{
    const void **buffers = array->data->buffers;
    if (array->type.kind == ARROW_TEXT) {
        arrow_range bytes = between_offsets(array, index);
        return (span){bytes.count ? (const char *)buffers[2] + bytes.first : "", bytes.count};
    }
    /* A short text lies in its view, after the length. */
    struct {
        uint32_t length, prefix, buffer, offset;
    } view;
    const char *item = arrow_item(array, 1, index);
    memcpy(&view, item, sizeof view);
    bool is_short = view.length <= sizeof view - sizeof view.length;
    return (span){is_short ? item + sizeof view.length
                           : (const char *)buffers[2 + view.buffer] + view.offset,
                  view.length};
}

arrow_range arrow_list(const arrow_array *array, size_t index)
{
    size_t size = array->type.size;
    if (array->type.kind == ARROW_FIXED_LIST)
        return (arrow_range){((size_t)array->data->offset + index) * size, size};
    if (array->type.kind == ARROW_LIST_VIEW)
        return (arrow_range){arrow_size_at(array, 1, index), arrow_size_at(array, 2, index)};
    return between_offsets(array, index);
}
