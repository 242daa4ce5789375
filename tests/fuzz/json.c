/* The JSON readers, with jansson as the oracle. */
#include "tests/fuzz/agreement.h"

#include <stdlib.h>

/* What jansson refuses and the readers take on purpose: NaN, Infinity, a byte-order mark,
 * and any number or text in an unused column. */
static bool is_extension(span body, const json_error_t *error)
{
    enum json_error_code code = json_error_code(error);
    return code == json_error_invalid_utf8 || code == json_error_numeric_overflow ||
           code == json_error_null_byte_in_key || code == json_error_duplicate_key ||
           strstr(error->text, "Unicode") || strstr(error->text, "NaN") ||
           strstr(error->text, "Infinity") || strstr(error->text, "near '-'") || *body.at == '\xEF';
}

/* jansson writes the same values with its own spaces, escapes and digits. */
static void check_values(const json_t *document, reading how, const char *outcome)
{
    char *rewritten = json_dumps(document, JSON_INDENT(1) | JSON_ENSURE_ASCII);
    char *expected = read_slowly(text_span(rewritten), how);
    require(strcmp(outcome, expected) == 0, outcome, expected);
    free(expected);
    free(rewritten);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span body = {(const char *)data, size};
    reading how = reading_for(body);
    how.type = "application/json";
    how.round_labels = true;
    free(agreed_outcome(body, how));

    how.window = TEXT_WINDOW_SIZE;
    how.format = BODY_JSON_ROWS;
    free(agreed_outcome(body, how));
    how.format = BODY_JSON_COLUMNS;
    char *outcome = agreed_outcome(body, how);

    json_error_t error;
    json_t *document = json_loadb(body.at, size, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error);
    if (!document)
        require(*outcome == '!' || is_extension(body, &error), outcome, error.text);
    else if (*outcome != '!')
        check_values(document, how, outcome);
    else /* jansson lets a zero byte pass after a number, and a thousand brackets are too many */
        require(!strstr(outcome, "!malformed") || memchr(data, 0, size) || size > 2000, outcome,
                "no fault of syntax");
    json_decref(document);
    free(outcome);
    return 0;
}
