/* Finds the options in a format, and spells them. */
#include "api/base/message.h"

#include "api/base/number.h"

#include <stdcountof.h>
#include <stdio.h>
#include <string.h>

/* Appends `marked` without the backticks at which `unmarked` has something else. */
static void append_marked(char *text, mentions *named, const char *marked, const char *unmarked)
{
    size_t length = strlen(text), start = 0;
    bool inside = false;
    for (size_t i = 0; marked[i] && length < MESSAGE_BYTES - 1; i++) {
        if (marked[i] != '`' || (unmarked && unmarked[i] == '`')) {
            text[length++] = marked[i];
            continue;
        }
        if (inside && named->count < countof(named->items)) {
            named->items[named->count].start = (uint16_t)start;
            named->items[named->count++].end = (uint16_t)length;
        }
        inside = !inside;
        start = length;
    }
    text[length] = '\0';
}

/* Printing a second time, with spaces for the format's backticks, tells those from the values'. */
void message_append(char text[MESSAGE_BYTES], mentions *named, const char *format, va_list values)
{
    char blanked[MESSAGE_BYTES], marked[MESSAGE_BYTES], unmarked[MESSAGE_BYTES];
    snprintf(blanked, sizeof blanked, "%s", format);
    for (char *at = blanked; (at = strchr(at, '`'));)
        *at = ' ';
    va_list again;
    va_copy(again, values);
    vsnprintf(marked, sizeof marked, format, values);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (strchr(marked, '`'))
        vsnprintf(unmarked, sizeof unmarked, blanked, again);
    else
        unmarked[0] = '\0';
#pragma GCC diagnostic pop
    va_end(again);
    append_marked(text, named, marked, unmarked);
}

void message_append_fixed(char text[MESSAGE_BYTES], mentions *named, const char *sentence)
{
    append_marked(text, named, sentence, nullptr);
}

typedef struct buffer {
    size_t length;
    char text[MESSAGE_BYTES];
} buffer;

static void put(buffer *out, const char *from, const char *end)
{
    while (from < end && out->length < MESSAGE_BYTES - 1)
        out->text[out->length++] = *from++;
}

static void put_text(buffer *out, const char *text)
{
    put(out, text, text + strlen(text));
}

/* Puts a value in quotes, with `escape` for each quote inside it. */
static void put_quoted(buffer *out, const char *at, const char *end, const char *quote,
                       const char *escape)
{
    put_text(out, quote);
    for (; at < end; at++)
        if (*at == *quote)
            put_text(out, escape);
        else
            put(out, at, at + 1);
    put_text(out, quote);
}

static void spell_flag(buffer *out, const char *at, const char *end)
{
    put_text(out, "--");
    for (; at < end && *at != '='; at++)
        if (*at == '_')
            put_text(out, "-");
        else
            put(out, at, at + 1);
    if (at == end)
        return;
    put_text(out, " ");
    at++;
    if (at + strcspn(at, " \t\n!\"#$&'()*;<>?[\\]`{|}~") < end)
        put_quoted(out, at, end, "'", "'\\''");
    else
        put(out, at, end);
}

static void spell_keyword(buffer *out, const char *at, const char *end)
{
    const char *equals = memchr(at, '=', (size_t)(end - at));
    put(out, at, equals ? equals + 1 : end);
    if (!equals)
        return;
    bool list = memchr(equals, ',', (size_t)(end - equals));
    put_text(out, list ? "[" : "");
    for (const char *stop = equals; stop < end;) {
        at = stop + 1;
        stop = memchr(at, ',', (size_t)(end - at));
        stop = stop ? stop : end;
        double number;
        if (at < stop && number_parse(at, stop, &number) == stop)
            put(out, at, stop);
        else
            put_quoted(out, at, stop, "\"", "\\\"");
        put_text(out, stop < end ? ", " : "");
    }
    put_text(out, list ? "]" : "");
}

void message_spell(char text[MESSAGE_BYTES], mentions *named, dialect spoken)
{
    if (spoken != DIALECT_QUERY && named->count > 0) {
        buffer out = {};
        const char *rest = text;
        for (size_t i = 0; i < named->count; i++) {
            const char *start = text + named->items[i].start, *end = text + named->items[i].end;
            put(&out, rest, start);
            (spoken == DIALECT_FLAGS ? spell_flag : spell_keyword)(&out, start, end);
            rest = end;
        }
        put_text(&out, rest);
        memcpy(text, out.text, out.length + 1);
    }
    named->count = 0;
}
