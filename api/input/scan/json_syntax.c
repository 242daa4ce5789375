/* Finds where JSON values end. The zeros after a window stop every scan. */
#include "api/input/scan/json_syntax.h"

#include "api/input/scan/bytes.h"

#include <inttypes.h>
#include <stdcountof.h>
#include <utf8proc.h>

static constexpr size_t MAX_DEPTH = 1000;

static const char *fail(json_fault *fault, const char *at, const char *expected)
{
    *fault = (json_fault){at, expected};
    return nullptr;
}

static int hex_value(char c)
{
    if (bytes_is_digit(c))
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

static const char escapes[] = "\"\\/bfnrt", escaped[] = "\"\\/\b\f\n\r\t";

static const char *scan_escape(const char *at, json_fault *fault)
{
    if (*at && strchr(escapes, *at))
        return at + 1;
    if (*at != 'u')
        return fail(fault, at, "an escape such as \\\\ or \\n");
    for (int i = 1; i <= 4; i++)
        if (hex_value(at[i]) < 0)
            return fail(fault, at + i, "four hex digits after \\u");
    return at + 5;
}

static const char *scan_string(const char *at, json_fault *fault)
{
    for (at++; at;) {
        byte_vector bytes = bytes_load(at);
        uint32_t special =
            bytes_where((byte_vector)((bytes == '"') | (bytes == '\\') | (bytes < ' ')));
        if (!special) {
            at += sizeof bytes;
            continue;
        }
        at += __builtin_ctz(special);
        if (*at == '"')
            return at + 1;
        at = *at == '\\' ? scan_escape(at + 1, fault) : fail(fault, at, "a closing quote");
    }
    return nullptr;
}

static const char *scan_digits(const char *at, json_fault *fault)
{
    if (!bytes_is_digit(*at))
        return fail(fault, at, "a digit");
    do
        at += bytes_leading_digits(at);
    while (bytes_is_digit(*at));
    return at;
}

static const char *scan_number(const char *at, json_fault *fault)
{
    at = *at == '0' ? at + 1 : scan_digits(at, fault);
    if (at && *at == '.')
        at = scan_digits(at + 1, fault);
    if (at && (*at | 0x20) == 'e')
        at = scan_digits(at + 1 + (at[1] == '+' || at[1] == '-'), fault);
    return at;
}

static const char *scan_scalar(const char *at, json_fault *fault)
{
    static const char *const words[] = {"true", "false", "null", "NaN", "Infinity", "-Infinity"};
    if (*at == '"')
        return scan_string(at, fault);
    if (bytes_is_digit(*at) || (*at == '-' && at[1] != 'I'))
        return scan_number(at + (*at == '-'), fault);
    for (size_t i = 0; i < countof(words); i++) {
        if (*at != *words[i])
            continue;
        for (const char *letter = words[i]; *letter; letter++, at++)
            if (*at != *letter)
                return fail(fault, at, "true, false, null, or text in double quotes");
        return at;
    }
    return fail(fault, at, "a value");
}

const char *json_scan_key(const char *at, span *key, json_fault *fault)
{
    const char *end =
        *at == '"' ? scan_string(at, fault) : fail(fault, at, "a key in double quotes");
    if (!end)
        return nullptr;
    *key = (span){at, (size_t)(end - at)};
    at = json_scan_space(end);
    return *at == ':' ? json_scan_space(at + 1) : fail(fault, at, "a colon");
}

static const char *comma_or(char closer)
{
    return closer == ']' ? "a comma or ]" : "a comma or }";
}

static const char *scan_container(const char *at, json_fault *fault)
{
    char closers[MAX_DEPTH];
    size_t depth = 0;
    for (bool opened = true;; opened = json_opens_container(at)) {
        if (opened && depth == MAX_DEPTH)
            return fail(fault, at, "no more than 1000 levels of brackets");
        if (opened)
            closers[depth++] = *at++ == '[' ? ']' : '}';
        else if (!(at = scan_scalar(at, fault)))
            return nullptr;

        for (at = json_scan_space(at); *at == closers[depth - 1]; at = json_scan_space(at + 1)) {
            opened = false;
            if (--depth == 0)
                return at + 1;
        }
        if (!opened && *at != ',')
            return fail(fault, at, comma_or(closers[depth - 1]));
        at = json_scan_space(at + !opened);
        span key;
        if (closers[depth - 1] == '}' && !(at = json_scan_key(at, &key, fault)))
            return nullptr;
    }
}

const char *json_scan_value(const char *at, json_fault *fault)
{
    return json_opens_container(at) ? scan_container(at, fault) : scan_scalar(at, fault);
}

progress json_refuse(context *ctx, const window *text, json_fault fault)
{
    uint64_t offset = text->bytes_before + (uint64_t)(fault.at - text->begin);
    if (fault.at < text->end) {
        size_t shown = strcspn(fault.at, "\r\n");
        problem_set(&ctx->problem, PROBLEM_MALFORMED_BODY,
                    "The JSON is not valid at byte %" PRIu64 ": expected %s, but found '%.*s'.",
                    offset, fault.expected, (int)(shown < 20 ? shown + !shown : 20), fault.at);
    } else if (text->last) {
        problem_set(&ctx->problem, PROBLEM_MALFORMED_BODY,
                    "The JSON ends after %" PRIu64 " bytes, where %s was expected. Check that all "
                    "of it was sent.",
                    offset, fault.expected);
    } else {
        return READ_MORE;
    }
    return window_locate(text, fault.at, &ctx->problem);
}

bool json_walk_next(json_walk *walk)
{
    json_fault none;
    const char *at = json_scan_space(walk->at);
    if (*at == ']' || *at == '}')
        return false;
    walk->keyed |= *at == '{';
    at = json_scan_space(at + 1);
    if (*at == ']' || *at == '}')
        return false;
    if (walk->keyed)
        at = json_scan_key(at, &walk->key, &none);
    walk->at = at ? json_scan_value(at, &none) : nullptr;
    if (walk->at)
        walk->value = (span){at, (size_t)(walk->at - at)};
    return walk->at != nullptr;
}

span json_member(const char *object, const char *key)
{
    for (json_walk walk = {.at = object}; *object == '{' && json_walk_next(&walk);)
        if (span_is(walk.key, key))
            return walk.value;
    return (span){};
}

progress json_scan_element(context *ctx, const window *text, char closer, bool first,
                           json_element *found)
{
    json_fault fault = {text->at, "a value"};
    const char *at = json_scan_space(text->at);
    *found = (json_element){.start = at};
    if (closer ? first && *at == closer : at == text->end && text->last) {
        found->next = at + (closer != 0);
        found->closes = true;
        return READ_ON;
    }
    if (closer == '}')
        at = json_scan_key(at, &found->key, &fault);
    const char *end = at ? json_scan_value(at, &fault) : nullptr;
    if (!end)
        return json_refuse(ctx, text, fault);
    found->value = (span){at, (size_t)(end - at)};
    found->next = json_scan_space(end);
    if (!closer)
        return end < text->end || text->last ? READ_ON : READ_MORE;
    found->closes = *found->next == closer;
    if (!found->closes && *found->next != ',')
        return json_refuse(ctx, text, (json_fault){found->next, comma_or(closer)});
    found->next = found->closes ? found->next + 1 : json_scan_space(found->next + 1);
    return READ_ON;
}

progress json_scan_end(context *ctx, const window *text)
{
    const char *at = json_scan_space(text->at);
    if (at == text->end && text->last)
        return READ_DONE;
    return json_refuse(ctx, text,
                       (json_fault){at, "the end (for JSON Lines with very long rows, send "
                                        "Content-Type: application/x-ndjson)"});
}

static int32_t code_unit(const char *escape)
{
    int32_t unit = 0;
    for (int i = 2; i < 6; i++)
        unit = unit * 16 + hex_value(escape[i]);
    return unit;
}

/* A lone surrogate comes out as bytes that are not UTF-8, and is refused as those are. */
static const char *decode_unicode(const char *at, char **out)
{
    int32_t point = code_unit(at);
    at += 6;
    if (point >> 10 == 0xD800 >> 10 && at[0] == '\\' && at[1] == 'u' &&
        code_unit(at) >> 10 == 0xDC00 >> 10) {
        point = 0x10000 + ((point & 0x3FF) << 10 | (code_unit(at) & 0x3FF));
        at += 6;
    }
    *out += utf8proc_encode_char(point, (utf8proc_uint8_t *)*out);
    return at;
}

bool json_unquote(context *ctx, scratch *space, span string, span *text)
{
    *text = (span){string.at + 1, string.length - 2};
    if (!memchr(text->at, '\\', text->length))
        return true;
    char *out = context_reserve(ctx, space->bytes, &space->capacity, text->length, 1);
    if (!out)
        return false;
    space->bytes = out;
    for (const char *at = text->at, *end = at + text->length; at < end;) {
        if (*at != '\\') {
            *out++ = *at++;
        } else if (at[1] == 'u') {
            at = decode_unicode(at, &out);
        } else {
            *out++ = escaped[strchr(escapes, at[1]) - escapes];
            at += 2;
        }
    }
    *text = (span){space->bytes, (size_t)(out - space->bytes)};
    return true;
}
