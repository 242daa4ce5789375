/* JSON's punctuation, strings and numbers. jansson would print 0.1 as 0.10000000000000001, and
 * take longer over each number than the metrics take. */
#include "api/output/json_syntax.h"

#include "api/output/terminal.h"

#include <math.h>
#include <string.h>

static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

/* Controls that JSON allows are escaped too, since curl prints to a terminal. */
void write_json_string(document *out, const char *text)
{
    document_append(out, "\"", 1);
    while (*text) {
        const char *start = text;
        while (is_plain(*text))
            text++;
        int32_t character = text > start ? ' ' : next_character(&text);
        if (character == '"' || character == '\\')
            document_append(out, (const char[]){'\\', *start}, 2);
        else if (is_control(character) || character == REPLACEMENT_CHARACTER)
            document_printf(out, "\\u%04x", (unsigned)character);
        else
            document_append(out, start, (size_t)(text - start));
    }
    document_append(out, "\"", 1);
}

/* Writes the prefix, without its comma if an object or an array has just been opened. */
static void put_prefix(document *out, json_prefix prefix)
{
    size_t opens =
        out->length == 0 || out->text[out->length - 1] == '{' || out->text[out->length - 1] == '[';
    document_append(out, prefix.text + opens, prefix.length - opens);
}

void put_syntax(document *out, json_prefix prefix, const char *syntax)
{
    put_prefix(out, prefix);
    document_text(out, syntax);
}

void put_key(document *out, const char *name, size_t length)
{
    char *at = document_reserve(out, length + sizeof ",\"\":");
    if (!at)
        return;
    if (at[-1] != '{')
        *at++ = ',';
    *at++ = '"';
    document_end_at(out, mempcpy(mempcpy(at, name, length), "\":", 2));
}

void put_string(document *out, json_prefix prefix, const char *text)
{
    put_prefix(out, prefix);
    write_json_string(out, text);
}

void write_json_interval(document *out, cutline_interval range)
{
    document_text(out, isnan(range.low) ? "null" : "[");
    if (isnan(range.low))
        return;
    document_number(out, range.low);
    document_append(out, ",", 1);
    document_number(out, range.high);
    document_append(out, "]", 1);
}

void write_json_label(document *out, const label *value)
{
    if (value->text && value->kind == LABEL_TEXT)
        write_json_string(out, value->text);
    else
        document_text(out, value->text ? value->text : "null");
}
