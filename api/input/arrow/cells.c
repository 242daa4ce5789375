/* Numbers go in as a tensor's do. Every other type is spelled out, and read as text is. */
#include "api/input/arrow/cells.h"

#include "api/input/columns/labels.h"
#include "api/input/columns/text_cells.h"
#include "api/input/columns/times.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <stdcountof.h>
#include <stdio.h>
#include <time.h>

static constexpr size_t LONGEST_SPELLING = 80;

__extension__ typedef __int128 int128;

static int128 signed_at(const arrow_array *values, size_t index)
{
    __extension__ unsigned __int128 bits = 0;
    size_t unused = 8 * (sizeof bits - values->type.size);
    memcpy(&bits, arrow_item(values, 1, index), values->type.size);
    return (int128)(bits << unused) >> unused;
}

/* As digits and an exponent, which are then rounded once. */
static int spell_decimal(char *out, int128 value, int64_t scale)
{
    constexpr int64_t SPLIT = 1'000'000'000'000'000'000;
    for (; scale > 0 && value % 10 == 0; scale--)
        value /= 10;
    int length = 0;
    if (value < 0)
        out[length++] = '-';
    int128 parts[] = {value / SPLIT / SPLIT, value / SPLIT % SPLIT, value % SPLIT};
    bool started = false;
    for (size_t i = 0; i < countof(parts); i++) {
        if (!started && parts[i] == 0 && i + 1 < countof(parts))
            continue;
        length += sprintf(out + length, "%0*" PRId64, started ? 18 : 1, imaxabs((int64_t)parts[i]));
        started = true;
    }
    return length + (scale ? sprintf(out + length, "e%" PRId64, -scale) : 0);
}

/* In ISO 8601. Arrow counts from 1970 in UTC, whatever zone it names. 0 if it is out of range. */
static int spell_instant(char *out, int64_t ticks, int64_t ticks_in_a_day, bool is_date)
{
    constexpr int64_t DAY = 86400;
    constexpr int64_t BILLION = 1'000'000'000;
    int128 nanoseconds = (int128)ticks * (DAY * BILLION / ticks_in_a_day);
    int64_t fraction = (int64_t)((nanoseconds % BILLION + BILLION) % BILLION);
    time_t seconds = (time_t)((nanoseconds - fraction) / BILLION);
    struct tm utc;
    if (!gmtime_r(&seconds, &utc) || utc.tm_year < -1900 || utc.tm_year > 9999 - 1900)
        return 0;
    int length = sprintf(out, "%04d-%02d-%02d", utc.tm_year + 1900, utc.tm_mon + 1, utc.tm_mday);
    if (is_date)
        return length;
    length += sprintf(out + length, "T%02d:%02d:%02d.%09" PRId64, utc.tm_hour, utc.tm_min,
                      utc.tm_sec, fraction);
    while (out[length - 1] == '0')
        length--;
    length -= out[length - 1] == '.';
    out[length] = 'Z';
    return length + 1;
}

/* In hexadecimal, and 16 of them as a UUID. 0 if they are too many. */
static int spell_bytes(char *out, span bytes)
{
    int length = 0;
    for (size_t i = 0; i < bytes.length && 2 * bytes.length < LONGEST_SPELLING; i++) {
        bool dash = bytes.length == 16 && (i == 4 || i == 6 || i == 8 || i == 10);
        length += sprintf(out + length, "%s%02x", dash ? "-" : "", (unsigned char)bytes.at[i]);
    }
    return length;
}

static bool put_spelled(column *target, size_t cell, const arrow_array *values, size_t index)
{
    const arrow_type *type = &values->type;
    span bytes = {arrow_item(values, 1, index), type->size};
    if (type->kind != ARROW_DECIMAL && column_put_known(target, cell, bytes))
        return true;
    char text[LONGEST_SPELLING];
    int length;
    if (type->kind == ARROW_DECIMAL)
        length = spell_decimal(text, signed_at(values, index), type->scale);
    else if (type->kind == ARROW_INSTANT)
        length = spell_instant(text, (int64_t)signed_at(values, index), type->scale,
                               values->schema->format[1] == 'd');
    else
        length = spell_bytes(text, bytes);
    if (length == 0)
        return column_refuse(target, cell / target->width, PROBLEM_INVALID_VALUE, "%s",
                             type->kind == ARROW_INSTANT
                                 ? "has a time outside the years 0 to 9999. Check its unit."
                                 : "has binary values. Cast them to text or to numbers.");
    span spelled = {text, (size_t)length};
    return type->kind == ARROW_DECIMAL ? column_put_literal(target, cell, spelled)
                                       : column_put_text(target, cell, bytes, spelled);
}

static bool put_booleans(column *target, size_t cell, const arrow_array *values, arrow_range range)
{
    char bytes[4096];
    for (size_t done = 0, count; done < range.count; done += count) {
        count = range.count - done < sizeof bytes ? range.count - done : sizeof bytes;
        for (size_t i = 0; i < count; i++)
            bytes[i] = (char)arrow_bit(values, 1, range.first + done + i);
        if (!tensor_put(target, cell + done, values->type.number, bytes, count))
            return false;
    }
    return true;
}

static bool put_texts(column *target, size_t cell, const arrow_array *values, arrow_range range)
{
    for (size_t i = 0; i < range.count; i++) {
        span text = arrow_text(values, range.first + i);
        if (!column_put_known(target, cell + i, text) &&
            !column_put_text(target, cell + i, text, text))
            return false;
    }
    return true;
}

static bool put_instants(column *target, size_t cell, const arrow_array *values, arrow_range range)
{
    const int64_t ticks_in_a_day = values->type.scale;
    const int64_t ms_in_a_tick = DAY_MS / ticks_in_a_day, ticks_in_a_ms = ticks_in_a_day / DAY_MS;
    for (size_t i = 0; i < range.count; i++) {
        const int64_t ticks = (int64_t)signed_at(values, range.first + i);
        instant when;
        if (ticks_in_a_ms > 1)
            when = ticks / ticks_in_a_ms - (ticks % ticks_in_a_ms < 0);
        else if (ckd_mul(&when, ticks, ms_in_a_tick))
            when = END_OF_TIME; /* which is refused */
        if (!column_put_instant(target, cell + i, when))
            return false;
    }
    return true;
}

/* For values that are neither null nor indices. */
static bool put_plain(column *target, size_t cell, const arrow_array *values, arrow_range range)
{
    if (values->type.kind == ARROW_INSTANT && roles[target->role].kind == CELL_TIME)
        return put_instants(target, cell, values, range);
    switch (values->type.kind) {
    case ARROW_NUMBER:
        return tensor_put(target, cell, values->type.number, arrow_item(values, 1, range.first),
                          range.count);
    case ARROW_BOOLEAN:
        return put_booleans(target, cell, values, range);
    case ARROW_TEXT:
    case ARROW_TEXT_VIEW:
        return put_texts(target, cell, values, range);
    default:
        for (size_t i = 0; i < range.count; i++)
            if (!put_spelled(target, cell + i, values, range.first + i))
                return false;
        return true;
    }
}

/* Only the entries that rows use become labels, so an unused category is no class. The cache has
 * a fixed size because a stream may send one large dictionary with each small batch. */
static bool put_indexed(column *target, size_t cell, const arrow_array *indices, arrow_range range)
{
    const arrow_array entries =
        arrow_array_of(indices->schema->dictionary, indices->data->dictionary);
    const bool has_codes = column_holds_labels(target);
    struct {
        size_t entry;
        uint32_t code;
    } cache[256];
    memset(cache, 0xFF, sizeof cache);
    for (size_t i = 0; i < range.count; i++) {
        bool is_null = arrow_is_null(indices, range.first + i);
        size_t entry = arrow_size_at(indices, 1, range.first + i), slot = entry % countof(cache);
        if (!is_null && cache[slot].entry == entry) {
            column_set_code(target, cell + i, cache[slot].code);
        } else if (is_null || arrow_is_null(&entries, entry)) {
            if (!column_put_missing(target, cell + i))
                return false;
        } else if (!put_plain(target, cell + i, &entries, (arrow_range){entry, 1})) {
            return false;
        } else if (has_codes) {
            cache[slot].entry = entry;
            cache[slot].code = column_code(target, cell + i);
        }
    }
    return true;
}

bool arrow_put_cells(column *target, size_t first_cell, const arrow_array *values,
                     arrow_range range)
{
    if (values->type.kind == ARROW_DICTIONARY)
        return put_indexed(target, first_cell, values, range);
    for (size_t done = 0; done < range.count;) {
        arrow_range run = {range.first + done, range.count - done};
        run.count = arrow_valid_run(values, run);
        if (run.count ? !put_plain(target, first_cell + done, values, run)
                      : !column_put_missing(target, first_cell + done))
            return false;
        done += run.count ? run.count : 1;
    }
    return true;
}
