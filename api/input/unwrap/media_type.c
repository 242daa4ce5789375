/* Reads Content-Type and headers of its form. */
#include "api/input/unwrap/media_type.h"

#include "api/table/label.h"

#include <stdcountof.h>
#include <stdio.h>
#include <strings.h>

/* By how the type ends, so that x- and vnd. forms count. Any other type says nothing: clients
 * send form-urlencoded, octet-stream, text/plain and even vnd.ms-excel for a CSV file. */
static const struct {
    const char *ending;
    body_format format;
} types[] = {
    {"ndjson", BODY_JSON_ROWS},        {"jsonl", BODY_JSON_ROWS},
    {"jsonlines", BODY_JSON_ROWS},     {"json", BODY_JSON},
    {"csv", BODY_DELIMITED},           {"separated-values", BODY_DELIMITED},
    {"safetensors", BODY_SAFETENSORS}, {"multipart/form-data", BODY_MULTIPART},
    {"parquet", BODY_ARROW},           {"arrow.file", BODY_ARROW},
    {"arrow.stream", BODY_ARROW},
};

/* Takes the text before the next semicolon outside quotes. */
static span next_part(span *rest)
{
    span part = {rest->at, 0};
    for (bool quoted = false; part.length < rest->length; part.length++) {
        quoted ^= part.at[part.length] == '"';
        if (part.at[part.length] == ';' && !quoted)
            break;
    }
    size_t taken = part.length + (part.length < rest->length);
    *rest = (span){rest->at + taken, rest->length - taken};
    label_trim(&part.at, &part.length);
    return part;
}

span media_parameter(span header, const char *name)
{
    size_t length = strlen(name);
    for (next_part(&header); header.length;) {
        span part = next_part(&header);
        if (part.length <= length || strncasecmp(part.at, name, length) != 0 ||
            part.at[length] != '=')
            continue;
        span value = {part.at + length + 1, part.length - length - 1};
        bool quoted = value.length >= 2 && value.at[0] == '"' && value.at[value.length - 1] == '"';
        return quoted ? (span){value.at + 1, value.length - 2} : value;
    }
    return (span){};
}

static void copy_parameter(span header, const char *name, char *out, size_t size)
{
    span value = media_parameter(header, name);
    if (value.at)
        snprintf(out, size, "%.*s", (int)(value.length < size ? value.length : size), value.at);
}

media_type media_type_parse(span header)
{
    media_type type = {.format = BODY_UNKNOWN};
    span parameters = header, name = next_part(&parameters);
    for (size_t i = 0; i < countof(types) && type.format == BODY_UNKNOWN; i++) {
        size_t length = strlen(types[i].ending);
        if (name.length >= length &&
            strncasecmp(name.at + name.length - length, types[i].ending, length) == 0)
            type.format = types[i].format;
    }
    if (parameters.length) {
        copy_parameter(header, "charset", type.charset, sizeof type.charset);
        copy_parameter(header, "boundary", type.boundary, sizeof type.boundary);
    }
    return type;
}
