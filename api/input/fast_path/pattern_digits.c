/* Labels of one digit are evenly spaced, so none waits for the one before it, and the text of 16
 * is a whole number of vectors. */
#include "api/base/integers.h"
#include "api/input/fast_path/pattern_values.h"

static constexpr size_t BLOCK = sizeof(byte_vector);
static constexpr size_t LONGEST_STRIDE = 1 + sizeof(byte_vector);

/* So many are matched singly first, since a short run does not repay learning a block. */
static constexpr size_t TRIAL = 8 * BLOCK;

/* Each byte of a block may exceed its least value by its own leeway. */
typedef struct block_text {
    unsigned char least[LONGEST_STRIDE * BLOCK], leeway[LONGEST_STRIDE * BLOCK];
} block_text;

/* It allows the first run of digits that are known labels. The trial has shown one. */
static void learn_block(const step *only, block_text *text)
{
    const uint32_t *codes = only->target->digit_codes;
    const span after = only->after.text;
    unsigned first = 0, count = 0;
    while (first < 10 && codes[first] == DICTIONARY_ABSENT)
        first++;
    while (first + count < 10 && codes[first + count] != DICTIONARY_ABSENT)
        count++;
    *text = (block_text){};
    for (size_t at = 0; at < BLOCK * (1 + after.length); at += 1 + after.length) {
        text->least[at] = (unsigned char)('0' + first);
        text->leeway[at] = (unsigned char)(count - 1);
        memcpy(text->least + at + 1, after.at, after.length);
    }
}

ALWAYS_INLINE bool block_matches(const block_text *text, const char *at, size_t stride)
{
    byte_vector beyond = {};
    for (size_t i = 0; i < stride * BLOCK; i += BLOCK)
        beyond |= (byte_vector)(bytes_load(at + i) - bytes_load(text->least + i) >
                                bytes_load(text->leeway + i));
    return !bytes_where(beyond);
}

/* These two give how many of `most` labels matched. */

static size_t match_blocks(const step *only, const char *at, size_t most, cutline_label *cells)
{
    block_text text;
    learn_block(only, &text);
    const size_t stride = 1 + only->after.text.length;
    const uint32_t *codes = only->target->digit_codes;
    size_t count = 0;
    for (; count + BLOCK <= most && block_matches(&text, at, stride); count += BLOCK)
#pragma GCC unroll 16
        for (size_t i = 0; i < BLOCK; i++, at += stride)
            cells[count + i] = (cutline_label)codes[(size_t)(unsigned char)*at - '0'];
    return count;
}

static size_t match_singly(const step *only, const char *at, size_t most, cutline_label *cells)
{
    const literal after = only->after;
    const uint32_t *codes = only->target->digit_codes;
    size_t count = 0;
    for (; count < most; at += 1 + after.text.length) {
        const unsigned digit = (unsigned char)*at - (unsigned)'0';
        if (RARELY(digit > 9 || !starts_like(&after, at + 1) || codes[digit] == DICTIONARY_ABSENT))
            break;
        cells[count++] = (cutline_label)codes[digit];
    }
    return count;
}

bool pattern_is_list_of_digits(const pattern *layout)
{
    const step *first = layout->steps;
    return layout->step_count == 1 && layout->lead.text.length == 0 && first->kind == STEP_DIGIT &&
           first->row_size == sizeof(cutline_label) && first->after.text.length < LONGEST_STRIDE;
}

void pattern_match_digits(const pattern *layout, text_range *part)
{
    const step *only = layout->steps;
    const size_t stride = 1 + only->after.text.length;
    const size_t length = part->at < part->stop ? (size_t)(part->stop - part->at) : 0;
    const size_t most = lesser_size((length + stride - 1) / stride, part->row_limit - part->row);
    cutline_label *cells = (cutline_label *)only->cells + part->row;
    size_t count = match_singly(only, part->at, lesser_size(most, TRIAL), cells);
    if (count == TRIAL)
        count += match_blocks(only, part->at + count * stride, most - count, cells + count);
    count += match_singly(only, part->at + count * stride, most - count, cells + count);
    part->at += count * stride;
    part->row += count;
}
