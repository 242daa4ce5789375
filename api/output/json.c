#include "api/output/json.h"

#include "api/output/json_syntax.h"
#include "api/report/warning.h"

static void put_warning(void *out, const char *code, const char *message)
{
    put_syntax(out, ITEM, "{");
    put_string(out, KEY("code"), code);
    put_string(out, KEY("message"), message);
    document_text(out, "}");
}

static void put_warnings(document *out, const cursor *at)
{
    document_append(out, "[", 1);
    if (at->report)
        evaluation_each_warning(at->result, at->report, at->parts, put_warning, out);
    else
        evaluation_each_pair_warning(at->result, at->value, at->parts, put_warning, out);
    document_append(out, "]", 1);
}

static void put_members(document *out, const cursor *object)
{
    document_append(out, "{", 1);
    for (cursor member = {}; cursor_next_member(object, &member);) {
        put_key(out, member.field->name, member.field->name_length);
        write_json_value(out, &member);
    }
    document_append(out, "}", 1);
}

static void put_item(document *out, const void *list, size_t index)
{
    cursor item = cursor_item(list, index);
    document_append(out, ",", index > 0);
    write_json_value(out, &item);
}

static void put_items(document *out, const cursor *list)
{
    document_append(out, "[", 1);
    document_items(out, list->length, put_item, list);
    document_append(out, "]", 1);
}

void write_json_value(document *out, const cursor *at)
{
    if (!at->value) {
        document_text(out, "null");
        return;
    }
    switch (at->field->kind) {
    case FIELD_NUMBER:
        document_number(out, *(const double *)at->value);
        break;
    case FIELD_COUNT:
        document_number(out, (double)*(const size_t *)at->value);
        break;
    case FIELD_FLAG:
        document_text(out, *(const bool *)at->value ? "true" : "false");
        break;
    case FIELD_INTERVAL:
        write_json_interval(out, *(const cutline_interval *)at->value);
        break;
    case FIELD_TEXT:
        write_json_string(out, at->value);
        break;
    case FIELD_LABEL:
        write_json_label(out, at->value);
        break;
    case FIELD_NUMBERS:
        document_append(out, "[", 1);
        document_numbers(out, at->value, at->length);
        document_append(out, "]", 1);
        break;
    case FIELD_WARNINGS:
        put_warnings(out, at);
        break;
    case FIELD_OBJECT:
        put_members(out, at);
        break;
    case FIELD_LIST:
        put_items(out, at);
        break;
    }
}

void write_json(document *out, const evaluation *result)
{
    cursor root = cursor_at_root(result);
    write_json_value(out, &root);
    document_text(out, "\n");
}
