/* Reads a separator, and the roles of two columns, from values alone. */
#include "api/input/csv/first_line.h"

#include "api/input/csv/decimal_mark.h"
#include "api/input/csv/list.h"

static span content_of(span field)
{
    bool quoted;
    span text = field_content(field, &quoted);
    label_trim(&text.at, &text.length);
    return text;
}

field_kind field_kind_of(span content)
{
    char copy[LONGEST_NUMERAL];
    double value;
    list_walk items;
    if (is_missing_number(content))
        return FIELD_MISSING;
    if (list_walk_start(&items, content) && list_walk_next(&items))
        return numeral_read_cell(items.item, &value) ? FIELD_FRACTION : FIELD_TEXT;
    if (!numeral_read_cell(with_decimal_point(content, copy), &value))
        return FIELD_TEXT;
    return value == 0 || value == 1 ? FIELD_BIT
           : value == floor(value)  ? FIELD_WHOLE
                                    : FIELD_FRACTION;
}

static bool is_number(field_kind kind)
{
    return kind != FIELD_MISSING && kind != FIELD_TEXT;
}

/* ---- The separator -------------------------------------------------------------------------- */

typedef struct split {
    field_walk start;
    size_t fields, numbers;
    bool cut_short;
} split;

static split split_by(const window *text, const char *at, char separator)
{
    field_walk walk = {.text = text, .separator = separator, .at = at};
    split line = {.start = walk};
    for (; field_walk_next(&walk); line.fields++)
        line.numbers += is_number(field_kind_of(content_of(walk.field)));
    line.cut_short = walk.state == LINE_CUT_SHORT;
    return line;
}

/* The comma comes last, since it may be a decimal one. */
static split best_split(const window *text, const char *at)
{
    split best = {};
    for (const char *separator = "\t;|,"; *separator; separator++) {
        split next = split_by(text, at, *separator);
        bool better =
            next.numbers != best.numbers ? next.numbers > best.numbers : next.fields > best.fields;
        if (best.fields < 2 || (next.fields > 1 && better))
            best = next;
    }
    split spaced = split_by(text, at, ' ');
    bool all_numbers = spaced.numbers == spaced.fields && best.numbers < best.fields;
    return spaced.fields > 1 && (best.fields < 2 || all_numbers) ? spaced : best;
}

bool find_first_line(const window *text, bool for_header, field_walk *first)
{
    *first = (field_walk){.text = text, .separator = ',', .at = text->at};
    bool below_title = false;
    const char *at = text->at;
    for (int i = 0; i < MOST_TITLE_LINES && (at += strspn(at, "\r\n")) < text->end; i++) {
        const char *end = line_end(at, text->end);
        bool comment = at[0] == '#' && (at[1] == ' ' || at + 1 == end);
        bool names_separator = end - at == 5 && memcmp(at, "sep=", 4) == 0; /* for Excel */
        if (at + strspn(at, " \t,;|") < end && !names_separator && (!comment || for_header)) {
            split line = best_split(text, at + comment);
            if (line.cut_short)
                return below_title;
            /* Words with only spaces between them are a title, if a plainer table follows. */
            bool words = line.numbers == 0 && (line.fields < 2 || line.start.separator == ' ');
            if (!below_title || (!words && line.start.separator != ' '))
                *first = line.start;
            if (!words)
                break;
            below_title = true;
        }
        at = end;
    }
    return true;
}

/* ---- Columns with no names ------------------------------------------------------------------ */

bool is_default_header(field_walk line)
{
    size_t count = 0;
    for (; field_walk_next(&line); count++) {
        span name = content_of(line.field);
        double value;
        if (name.length == 0 || bytes_leading_digits(name.at) < name.length ||
            !numeral_read_cell(name, &value) || value != (double)count)
            return false;
    }
    return count > 1;
}

bool has_index_heading(field_walk line)
{
    return field_walk_next(&line) && content_of(line.field).length == 0 && is_default_header(line);
}

/* False unless the line is complete, and any further fields are empty. */
static bool read_pair(field_walk *line, span pair[static 2])
{
    size_t count = 0;
    bool more = false;
    for (; field_walk_next(line); count++) {
        if (count < 2)
            pair[count] = content_of(line->field);
        else
            more |= content_of(line->field).length > 0;
    }
    return count >= 2 && !more && line->state == LINE_ENDED;
}

typedef struct column_sample {
    span first;
    bool has[FIELD_TEXT + 1];
    bool first_recurs;
} column_sample;

static void take_samples(field_walk line, column_sample samples[static 2])
{
    constexpr int SAMPLED_LINES = 1000;
    for (int i = 0; i < SAMPLED_LINES && line.at < line.text->end; i++) {
        span pair[2];
        line.state = LINE_OPEN;
        bool is_pair = read_pair(&line, pair);
        if (line.state != LINE_ENDED)
            return;
        for (size_t side = 0; is_pair && side < 2; side++) {
            column_sample *sample = &samples[side];
            sample->has[field_kind_of(pair[side])] = true;
            sample->first_recurs |= i > 0 && pair[side].length == sample->first.length &&
                                    memcmp(pair[side].at, sample->first.at, pair[side].length) == 0;
        }
    }
}

/* Whole numbers could be classes too, unless the labels are words. Beside words, 0 and 1 still
 * could, and so could what follows the decimal comma in "cat 0,9". */
static bool must_be_scores(const column_sample *scores, const column_sample *labels)
{
    if (labels->has[FIELD_FRACTION])
        return false;
    return scores->has[FIELD_FRACTION] ||
           (scores->has[FIELD_WHOLE] && !scores->has[FIELD_TEXT] && labels->has[FIELD_TEXT] &&
            !labels->has[FIELD_WHOLE] && !memchr(labels->first.at, ' ', labels->first.length));
}

bool is_unnamed_pair(field_walk first, size_t *labels_position)
{
    span pair[2];
    field_walk line = first;
    if (!read_pair(&line, pair))
        return false;
    column_sample samples[2] = {{.first = pair[0]}, {.first = pair[1]}};
    take_samples(first, samples);
    *labels_position = must_be_scores(&samples[1], &samples[0])   ? 1
                       : must_be_scores(&samples[0], &samples[1]) ? 2
                                                                  : 0;
    field_kind kinds[2] = {field_kind_of(pair[0]), field_kind_of(pair[1])};
    /* A word that never comes again heads its column, as in outcome,2024. */
    for (size_t side = 0; side < 2; side++)
        if (kinds[side] == FIELD_TEXT &&
            (*labels_position == 2 - side ||
             (kinds[1 - side] != FIELD_FRACTION && !samples[side].first_recurs)))
            return false;
    return is_number(kinds[0]) || is_number(kinds[1]);
}
