/* strptime needs to be told the layout, and follows the locale. */
#include "api/time/date_text.h"

#include <string.h>
#include <strings.h>

typedef struct scanner {
    const char *at, *end;
} scanner;

static bool at_digit(const scanner *in)
{
    return in->at < in->end && (unsigned char)(*in->at - '0') < 10;
}

static bool at_letter(const scanner *in, size_t ahead)
{
    return in->at + ahead < in->end && (unsigned char)((in->at[ahead] | 0x20) - 'a') < 26;
}

static bool take(scanner *in, char wanted)
{
    const bool found = in->at < in->end && *in->at == wanted;
    in->at += found;
    return found;
}

/* In any letter case. */
static bool take_word(scanner *in, const char *word)
{
    const size_t length = strlen(word);
    const bool found = (size_t)(in->end - in->at) >= length && !strncasecmp(in->at, word, length);
    in->at += found ? length : 0;
    return found;
}

/* Browsers and macOS put a narrow space before AM. */
static void take_spaces(scanner *in)
{
    while (take(in, ' ') || take_word(in, "\u202F") || take_word(in, "\u00A0"))
        ;
}

/* Gives how many digits there were. */
static unsigned take_digits(scanner *in, unsigned most, unsigned *value)
{
    unsigned digits = 0;
    for (*value = 0; digits < most && at_digit(in); digits++)
        *value = *value * 10 + (unsigned)(*in->at++ - '0');
    return digits;
}

/* A name or its first three letters or more. Gives its place from 1, or 0. */
static unsigned take_name(scanner *in, const char *const *names)
{
    size_t length = 0;
    while (at_letter(in, length))
        length++;
    for (unsigned i = 0; length >= 3 && names[i]; i++) {
        if (strncasecmp(in->at, names[i], length) == 0) {
            in->at += length;
            take(in, '.');
            return i + 1;
        }
    }
    return 0;
}

/* ---- The time of day ------------------------------------------------------------------------ */

static unsigned take_milliseconds(scanner *in)
{
    unsigned ms = 0;
    if (in->end - in->at < 2 || !(take(in, '.') || take(in, ',')))
        return 0;
    for (unsigned digits = take_digits(in, 3, &ms); digits < 3; digits++)
        ms *= 10;
    while (at_digit(in))
        in->at++;
    return ms;
}

/* Gives milliseconds into the day, or -1. Only after a T may the colons be left out. */
static int64_t take_clock(scanner *in, bool after_t)
{
    unsigned hour, minute = 0, second = 0, ms = 0;
    const unsigned hour_digits = take_digits(in, 2, &hour);
    const bool colons = take(in, ':');
    if (!colons && !(after_t && hour_digits == 2))
        return -1;
    if ((colons || at_digit(in)) && take_digits(in, 2, &minute) < 2)
        return -1;
    if (colons ? take(in, ':') : at_digit(in)) {
        if (take_digits(in, 2, &second) < 2)
            return -1;
        ms = take_milliseconds(in);
    }
    take_spaces(in);
    const bool afternoon = take_word(in, "PM") || take_word(in, "P.M.");
    if (afternoon || take_word(in, "AM") || take_word(in, "A.M.")) {
        if (hour - 1 >= 12)
            return -1;
        hour = hour % 12 + 12 * afternoon;
    }
    /* A leap second stays in its minute. */
    const int64_t clock = hour * HOUR_MS + minute * MINUTE_MS +
                          (second == 60 ? MINUTE_MS - 1 : second * SECOND_MS + ms);
    return minute < 60 && second <= 60 && clock <= DAY_MS ? clock : -1;
}

static bool take_offset(scanner *in, int64_t *offset)
{
    const int64_t sign = take(in, '+') ? 1 : take(in, '-') ? -1 : 0;
    unsigned hours = 0, minutes = 0;
    if (sign && (!take_digits(in, 2, &hours) ||
                 ((take(in, ':') || at_digit(in)) && take_digits(in, 2, &minutes) < 2)))
        return false;
    *offset = sign * (hours * HOUR_MS + minutes * MINUTE_MS);
    return hours < 24 && minutes < 60;
}

/* Takes the rest of the text. Names such as CST stand for several zones, so none is read. */
static bool take_zone(scanner *in, int64_t *offset)
{
    take_spaces(in);
    const char *start = in->at;
    (void)(take_word(in, "Z") || take_word(in, "UTC") || take_word(in, "GMT"));
    if (!take_offset(in, offset))
        return false;
    /* Java follows the offset with the zone's name, as in [Europe/Paris]. */
    if (in->at > start && take(in, '[')) {
        while (at_letter(in, 0) || take(in, '/') || take(in, '_') || take(in, '-'))
            in->at += at_letter(in, 0);
        if (!take(in, ']'))
            return false;
    }
    return in->at == in->end;
}

/* ---- The date ------------------------------------------------------------------------------- */

typedef struct date_part {
    unsigned value, digits; /* a month's name has no digits */
} date_part;

static bool take_part(scanner *in, date_part *part)
{
    static const char *const months[] = {"January",  "February", "March",  "April",     "May",
                                         "June",     "July",     "August", "September", "October",
                                         "November", "December", nullptr};
    part->digits = take_digits(in, 4, &part->value);
    return part->digits ? part->digits != 3 && !at_digit(in)
                        : (part->value = take_name(in, months));
}

/* Gives the mark between two parts, or 0. */
static char take_mark(scanner *in)
{
    const char *start = in->at;
    (void)(take(in, '-') || take(in, '/') || take(in, '.') || take(in, ','));
    take_spaces(in);
    return in->at > start ? *start : (char)0;
}

/* ISO 8601's 20270131 is a date only with a T after it. Alone, it is left to be a number. */
static bool take_basic_date(scanner *in, date *day)
{
    unsigned digits;
    scanner ahead = *in;
    if (take_digits(&ahead, 8, &digits) < 8 || ahead.at == ahead.end || *ahead.at != 'T')
        return false;
    *day = (date){digits / 10000, digits / 100 % 100, digits % 100};
    *in = ahead;
    return true;
}

static time_form order_parts(const date_part part[static 3], const char mark[static 2], date *day,
                             unordered_date *unordered)
{
    const unsigned a = part[0].value, b = part[1].value, c = part[2].value;
    const bool named = !part[0].digits || !part[1].digits;
    if (!part[2].digits || (!named && (mark[0] != mark[1] || mark[0] == ',')))
        return TIME_NONE;
    if (part[0].digits == 4) {
        *day = (date){a, b, c};
        return TIME_INSTANT;
    }
    if (part[2].digits < 2 || (part[2].digits == 4 && c < 100) ||
        part[0].digits + part[1].digits == 0)
        return TIME_NONE;
    if (named) {
        *day = part[0].digits ? (date){year_in_full(c), b, a} : (date){year_in_full(c), a, b};
        return TIME_INSTANT;
    }
    *unordered = (unordered_date){};
    unordered->first = a & 127;
    unordered->second = b & 31;
    unordered->third = c & 4095;
    unordered->dotted = mark[0] == '.';
    unordered->padded = part[0].digits == 2;
    return b < 32 && c < 4096 ? TIME_UNORDERED : TIME_NONE;
}

static time_form take_date(scanner *in, date *day, unordered_date *unordered)
{
    static const char *const weekdays[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                           "Friday", "Saturday", "Sunday",    nullptr};
    if (take_name(in, weekdays))
        take_mark(in);
    if (take_basic_date(in, day))
        return TIME_INSTANT;
    date_part part[3];
    char mark[2];
    if (!take_part(in, &part[0]))
        return TIME_NONE;
    mark[0] = take_mark(in);
    if (!take_part(in, &part[1]))
        return TIME_NONE;
    if (in->at == in->end && part[0].digits == 4 && mark[0] == '-') {
        *day = (date){part[0].value, part[1].value, 1};
        return TIME_INSTANT;
    }
    mark[1] = take_mark(in);
    return take_part(in, &part[2]) ? order_parts(part, mark, day, unordered) : TIME_NONE;
}

static time_form read_any(scanner in, double *cell)
{
    date day = {};
    unordered_date unordered = {};
    int64_t clock = 0, offset = 0;
    const time_form form = take_date(&in, &day, &unordered);
    if (form == TIME_NONE)
        return TIME_NONE;
    if (in.at < in.end) {
        const bool after_t = take_word(&in, "T");
        take(&in, ',');
        take_spaces(&in);
        if (after_t || at_digit(&in))
            clock = take_clock(&in, after_t);
        else if (in.at < in.end && *in.at == '-') /* 2027-01-31-08 is no zone */
            return TIME_NONE;
    }
    if (clock < 0 || !take_zone(&in, &offset))
        return TIME_NONE;
    if (form == TIME_UNORDERED) {
        unordered.clock = (uint64_t)clock & ((1 << 27) - 1);
        *cell = (double)unordered.bits;
        return offset == 0 ? TIME_UNORDERED : TIME_NONE;
    }
    if (!date_exists(day))
        return TIME_NONE;
    *cell = (double)(date_start(day) + clock - offset);
    return TIME_INSTANT;
}

/* ---- The usual layout ----------------------------------------------------------------------- */

/* Checks eight bytes at once against a layout in which 0 is any digit. Then each byte of `pairs`
 * is the number that it and the next one spell. */
static inline bool fits(const char *text, const char *layout, uint64_t digit_places,
                        uint64_t *pairs)
{
    constexpr uint64_t BYTES = 0x0101010101010101;
    uint64_t word, wanted;
    memcpy(&word, text, sizeof word);
    memcpy(&wanted, layout, sizeof wanted);
    word ^= wanted;
    *pairs = word * 10 + (word >> 8);
    return !(word & ~(digit_places & 0x0F * BYTES)) && !((word + 6 * BYTES) & 0x10 * BYTES);
}

static inline unsigned byte_at(uint64_t word, unsigned place)
{
    return word >> 8 * place & 0xFF;
}

/* 2027-01-31T08:00:00, then any fraction, then nothing, Z or an offset. */
static inline bool read_iso(const char *text, const char *end, double *cell)
{
    constexpr uint64_t THREE_PAIRS = 0xFFFF00FFFF00FFFF;
    uint64_t year, calendar, clock;
    if (!(fits(text, "0000-00-", 0x00FFFF00FFFFFFFF, &year) &&
          fits(text + 2, "00-00-00", THREE_PAIRS, &calendar) &&
          fits(text + 11, "00:00:00", THREE_PAIRS, &clock) && (text[10] == 'T' || text[10] == ' ')))
        return false;
    const date day = {100 * byte_at(year, 0) + byte_at(year, 2), byte_at(calendar, 3),
                      byte_at(calendar, 6)};
    const unsigned hour = byte_at(clock, 0), minute = byte_at(clock, 3), second = byte_at(clock, 6);
    scanner rest = {text + 19, end};
    const unsigned ms = take_milliseconds(&rest);
    int64_t offset = 0;
    if (!(rest.at == end || take(&rest, 'Z') || take_offset(&rest, &offset)) || rest.at != end ||
        hour >= 24 || minute >= 60 || second >= 60 || !date_exists(day))
        return false;
    *cell =
        (double)(date_start(day) + ((hour * 60 + minute) * 60 + second) * SECOND_MS + ms - offset);
    return true;
}

time_form date_text_read(const char *text, size_t length, double *cell)
{
    if (length == 0 || length > LONGEST_DATE)
        return TIME_NONE;
    if (length >= 19 && read_iso(text, text + length, cell))
        return TIME_INSTANT;
    return read_any((scanner){text, text + length}, cell);
}
