/* JSON, written straight into a document. Commas are put in where they are needed. */
#pragma once

#include "api/output/document.h"
#include "api/table/label.h"

/* Text that starts a member or an item, with a comma before it. */
typedef struct json_prefix {
    const char *text;
    size_t length;
} json_prefix;

#define PREFIX_OF(literal) {"," literal, sizeof(literal)}
#define KEY(name) ((json_prefix)PREFIX_OF("\"" name "\":"))
#define ITEM ((json_prefix)PREFIX_OF(""))

/* The prefix, with a comma only where one belongs, and then a value. `syntax` is written as it is:
 * "{", "[" or "null". */
void put_syntax(document *out, json_prefix prefix, const char *syntax);
void put_string(document *out, json_prefix prefix, const char *text);

/* Starts a member of an open object. The name needs no escaping. */
void put_key(document *out, const char *name, size_t length);

/* A quoted JSON string; invalid UTF-8 becomes U+FFFD. */
void write_json_string(document *out, const char *text);
void write_json_label(document *out, const label *value);
void write_json_interval(document *out, cutline_interval range);
