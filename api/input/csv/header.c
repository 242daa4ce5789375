/* The search for a header, and the rules that keep a row from being taken for one. */
#include "api/input/csv/header.h"

#include "api/input/csv/first_line.h"

static constexpr ptrdiff_t MOST_TITLE_BYTES = 1 << 18;

typedef struct candidate {
    field_walk start;
    size_t fields;
    int needs_met; /* labels; scores or predictions */
    /* Of the fields that would have a role: */
    size_t words, values; /* which could and could not be a cell of numbers */
    bool named, named_by_word;
    bool has_fraction_as_number, has_word_as_number; /* where numbers belong */
} candidate;

static void note_field(candidate *line, span text, role_match match)
{
    field_kind kind = field_kind_of(text);
    bool by_name = match.by != MATCH_POSITION, word = kind == FIELD_TEXT;
    line->words += word;
    line->values += !word;
    line->named |= by_name;
    line->named_by_word |= by_name && word;
    if (roles[match.role].kind != CELL_NUMBER)
        return;
    line->has_word_as_number |= word;
    /* Columns may well be named after thresholds, and chosen by those names. */
    line->has_fraction_as_number |=
        kind == FIELD_FRACTION && (!by_name || match.by == MATCH_PATTERN);
}

/* READ_MORE unless the line ends. */
static progress rate(const builder *columns, field_walk walk, candidate *line)
{
    *line = (candidate){.start = walk};
    bool found[ROLE_COUNT + 1] = {};
    while (field_walk_next(&walk)) {
        bool quoted;
        span text = field_content(walk.field, &quoted);
        role_match match;
        if (!match_role(&columns->matcher, text, ++line->fields, &match))
            return READ_FAILED;
        found[match.role] = true;
        if (match.role != ROLE_IGNORED)
            note_field(line, text, match);
        if (line->fields > columns->in.ctx->limits->most[LIMIT_columns])
            walk.state = LINE_ENDED; /* it will be refused as too wide, if it is the header */
    }
    if (line->named) /* any line has positions */
        line->needs_met = (found[ROLE_LABELS] || options_allow_no_labels(columns->in.chosen)) +
                          (found[ROLE_SCORES] || found[ROLE_PREDICTIONS]);
    return walk.state == LINE_ENDED ? READ_ON : READ_MORE;
}

static bool is_better(const candidate *line, const candidate *best)
{
    /* Any title has spaces, so they separate only what is plainly a header. */
    if (line->start.separator == ' ' && line->needs_met < 2)
        return false;
    return line->needs_met != best->needs_met ? line->needs_met > best->needs_met
                                              : line->fields > best->fields;
}

/* READ_MORE if the window ended before the search did. */
static progress search(const builder *columns, const window *text, const char *separators,
                       candidate *best)
{
    const char *at = text->at;
    bool patient = !text->last && text->end - at < MOST_TITLE_BYTES;
    for (int line = 0; line < MOST_TITLE_LINES && best->needs_met < 2; line++) {
        at += strspn(at, "\r\n");
        const char *end = line_end(at, text->end);
        if (end == text->end && !text->last)
            return patient || line == 0 ? READ_MORE : READ_ON;
        if (at == text->end)
            break;
        if (*at == '#') /* numpy.savetxt's header */
            at += 1 + strspn(at + 1, " ");
        for (const char *separator = separators; *separator && best->needs_met < 2; separator++) {
            candidate next;
            progress state =
                rate(columns, (field_walk){.text = text, .separator = *separator, .at = at}, &next);
            if (state == READ_FAILED || (state == READ_MORE && patient))
                return state;
            if (state == READ_ON && is_better(&next, best))
                *best = next;
        }
        at = end;
    }
    return READ_ON;
}

/* ---- A header or a row? --------------------------------------------------------------------- */

static progress refuse_unclear(const builder *columns, field_walk line)
{
    problem *failure = &columns->in.ctx->problem;
    span shown = {line.at, (size_t)(line_end(line.at, line.text->end) - line.at)};
    problem_set(failure, PROBLEM_AMBIGUOUS_COLUMN,
                "\"%.*s\" could be a header or a row. If it names the columns, set `header=first`. "
                "If it is a row, set `header=none`, and choose columns by position, as in "
                "`labels=@1` and `scores=@2`.",
                SPAN_SHOWN(shown));
    return window_locate(line.text, line.at, failure);
}

static progress refuse_unnamed(const builder *columns)
{
    return progress_if(problem_set(
        &columns->in.ctx->problem, PROBLEM_AMBIGUOUS_COLUMN,
        "The two columns have no header, and their values do not show which holds the labels. Add "
        "a header, or set `header=none` and choose by position, as in `labels=@1` with `scores=@2` "
        "or `predictions=@2`."));
}

static bool chooses_columns(const builder *columns)
{
    const options *chosen = columns->in.chosen;
    return columns->matcher.names.count || options_has(chosen, OPTION_SCORES) ||
           columns->in.comparing;
}

/* For a line in which options choose columns by position. */
static progress judge_by_position(const builder *columns, const candidate *line, table_start *found)
{
    bool is_row = line->words == 0 || (line->has_fraction_as_number && !line->has_word_as_number);
    bool is_header = line->has_word_as_number && line->values == 0;
    if (!is_header && (!is_row || is_default_header(line->start)))
        return refuse_unclear(columns, line->start);
    *found = (table_start){.line = line->start, .is_header = is_header};
    return READ_ON;
}

/* Leaves `found` as it is unless the first line starts the table. */
static progress judge_first_line(const builder *columns, field_walk first, table_start *found)
{
    const header_rule rule = columns->in.chosen->header;
    if (rule != HEADER_AUTO)
        *found = (table_start){.line = first, .is_header = rule == HEADER_FIRST};
    if (rule == HEADER_FIRST)
        return READ_ON;
    if (chooses_columns(columns)) {
        candidate line;
        if (rate(columns, first, &line) == READ_FAILED)
            return READ_FAILED;
        bool by_position =
            line.words + line.values > 0 && (!line.named || line.has_fraction_as_number);
        return rule == HEADER_AUTO && by_position ? judge_by_position(columns, &line, found)
                                                  : READ_ON;
    }
    size_t labels_position;
    if (options_has(columns->in.chosen, OPTION_LABELS) || !is_unnamed_pair(first, &labels_position))
        return READ_ON;
    if (rule == HEADER_AUTO && is_default_header(first))
        return refuse_unclear(columns, first);
    *found = (table_start){.line = first, .labels_position = labels_position};
    return labels_position ? READ_ON : refuse_unnamed(columns);
}

progress find_table_start(const builder *columns, const window *text, table_start *found)
{
    const header_rule rule = columns->in.chosen->header;
    candidate best = {.start = {.text = text, .separator = ',', .at = text->at}};
    progress state = rule == HEADER_NONE ? READ_ON : search(columns, text, ",;\t|", &best);
    if (state == READ_ON && rule != HEADER_NONE)
        state = search(columns, text, " ", &best);
    *found = (table_start){.line = best.start, .is_header = true};
    bool complete = best.needs_met == 2 && !best.has_fraction_as_number;
    if (state != READ_ON || (complete && (best.named_by_word || has_index_heading(best.start))))
        return state;
    if (complete && rule == HEADER_AUTO)
        return refuse_unclear(columns, best.start);

    field_walk first;
    if ((!text->last && text->end - text->at < MOST_TITLE_BYTES) ||
        !find_first_line(text, rule == HEADER_FIRST, &first))
        return READ_MORE;
    if (judge_first_line(columns, first, found) == READ_FAILED)
        return READ_FAILED;
    /* Positions alone must not make the likeliest line a header, for it may be a row. */
    bool guessed = found->is_header && found->line.at != first.at;
    return guessed && best.words + best.values > 0 && (!best.named || best.has_fraction_as_number)
               ? refuse_unclear(columns, best.start)
               : READ_ON;
}
