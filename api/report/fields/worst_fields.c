#include "api/report/fields/worst_fields.h"

#include "api/report/fields/row.h"

#include <stdlib.h>

static const char *sent_id(const table *batch, size_t row)
{
    return batch->ids.width ? cell_text(&batch->ids, row) : nullptr;
}

/* Of the named rows, and of their ids, which outlive the table's. */
static size_t bytes_needed(const evaluation *result, size_t *count)
{
    size_t bytes = 0;
    for (size_t m = 0; m < result->report_count; m++) {
        for (size_t i = 0; i < result->reports[m].worst_count; i++, ++*count) {
            const char *id = sent_id(result->batch, result->reports[m].worst[i].row);
            bytes += sizeof(named_row) + (id ? strlen(id) + 1 : 0);
        }
    }
    return bytes;
}

/* A whole number that JSON's readers hold exactly stays a number, as a group does. */
static label id_of(const char *sent, char **room)
{
    constexpr size_t MOST_DIGITS = 15;
    if (!sent)
        return (label){};
    char *text = *room;
    *room = stpcpy(text, sent) + 1;
    const char *digits = text + (*text == '-');
    const size_t length = strspn(digits, "0123456789");
    const bool whole = length > 0 && length <= MOST_DIGITS && !digits[length] &&
                       (*digits != '0' || strcmp(text, "0") == 0);
    return whole ? (label){LABEL_NUMBER, text, (double)strtoll(text, nullptr, 10)}
                 : (label){LABEL_TEXT, text, 0};
}

bool worst_rows_name(context *ctx, evaluation *result)
{
    static const label bits[] = {{LABEL_NUMBER, "0", 0}, {LABEL_NUMBER, "1", 1}};
    size_t count = 0;
    const size_t bytes = bytes_needed(result, &count);
    if (count == 0)
        return true;
    named_row *next = result->worst = context_allocate(ctx, bytes, 1);
    if (!next)
        return false;
    char *room = (char *)(next + count);
    const label *classes = result->class_labels;
    const label *labels = result->task == CUTLINE_MULTILABEL ? bits : classes;
    for (size_t m = 0; m < result->report_count; m++) {
        for (size_t i = 0; i < result->reports[m].worst_count; i++) {
            const cutline_worst_row *found = &result->reports[m].worst[i];
            *next++ = (named_row){.found = *found,
                                  .row = result->batch->sent_rows[found->row],
                                  .id = id_of(sent_id(result->batch, found->row), &room),
                                  .label = labels[found->label],
                                  .scored_class = classes[found->scored_class],
                                  .prediction = classes[found->prediction]};
        }
    }
    return true;
}

const named_row *worst_rows_of(const evaluation *result, const cutline_report *report)
{
    const named_row *rows = result->worst;
    for (const cutline_report *before = result->reports; rows && before < report; before++)
        rows += before->worst_count;
    return rows;
}

void find_worst_rows(cursor *at)
{
    at->length = at->report->worst_count;
}

static void find_worst_row(cursor *at)
{
    at->value = &worst_rows_of(at->result, at->report)[at->index];
}

static void find_label(cursor *at)
{
    if (!((const label *)at->value)->text)
        at->value = nullptr;
}

// clang-format off
#define HOLDER named_row
#define LABEL_AT(word, member, ...)                                                                \
    FOUND(word, FIELD_LABEL, find_label, .offset = offsetof(HOLDER, member), __VA_ARGS__)
static const field worst_row_fields[] = {
    LABEL_AT(id, id),
    VALUE(row, AMOUNT),
    LABEL_AT(class, scored_class, .needs = IF_MULTILABEL),
    LABEL_AT(label, label),
    LABEL_AT(prediction, prediction, .needs = IF_MULTICLASS),
    VALUE_AT(score, found.score, EXACT),
    VALUE_AT(log_loss, found.log_loss, LESS),
    VALUE_AT(misranked, found.misranked, LESS),
    {}};
#undef HOLDER
// clang-format on

const field worst_row_item = {
    .kind = FIELD_OBJECT, .find = find_worst_row, .members = worst_row_fields};
