/* The order of labels, their synonyms, and the pairs whose positive class is evident. */
#include "api/classes/vocabulary.h"

#include "api/base/number.h"

#include <stdcountof.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const label evident_pairs[][2] = {
    {{LABEL_BOOLEAN, "false", 0}, {LABEL_BOOLEAN, "true", 1}},
    {{LABEL_NUMBER, "0", 0}, {LABEL_NUMBER, "1", 1}},
    {{LABEL_NUMBER, "-1", -1}, {LABEL_NUMBER, "1", 1}},
    {{LABEL_TEXT, "no", 0}, {LABEL_TEXT, "yes", 0}},
    {{LABEL_TEXT, "negative", 0}, {LABEL_TEXT, "positive", 0}},
};
static constexpr size_t PAIR_COUNT = countof(evident_pairs);

int label_order(const void *first, const void *second)
{
    const label *a = first, *b = second;
    bool texts = a->kind == LABEL_TEXT && b->kind == LABEL_TEXT;
    return texts ? strverscmp(a->text, b->text) : label_compare(a, b);
}

static bool spells(const label *value, const label *word)
{
    if (value->kind == LABEL_BOOLEAN && word->kind == LABEL_NUMBER)
        return value->number == word->number;
    return strcasecmp(value->text, word->text) == 0;
}

static bool is_pair_word(const label *value)
{
    for (size_t i = 0; i < PAIR_COUNT; i++)
        if (spells(value, &evident_pairs[i][0]) || spells(value, &evident_pairs[i][1]))
            return true;
    return false;
}

uint32_t class_find(const label_set *classes, const label *wanted)
{
    uint32_t exact = label_set_find(classes, wanted);
    if (exact != LABEL_ABSENT || !is_pair_word(wanted))
        return exact;
    for (uint32_t i = 0; i < classes->count; i++)
        if (spells(&classes->items[i], wanted) || spells(wanted, &classes->items[i]))
            return i;
    return LABEL_ABSENT;
}

bool class_add(context *ctx, label_set *classes, const label *added)
{
    uint32_t index;
    return label_set_insert(ctx, classes, added, &index);
}

bool class_add_all(context *ctx, label_set *classes, const label *added, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!class_add(ctx, classes, &added[i]))
            return false;
    return true;
}

bool class_add_indices(context *ctx, label_set *classes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char digits[NUMBER_MAX_LENGTH];
        size_t length = (size_t)(number_format(digits, (double)i) - digits);
        uint32_t index;
        if (!label_set_add(ctx, classes, digits, length, &index))
            return false;
    }
    return true;
}

bool evident_pair(const label_set *classes, label pair[2])
{
    for (size_t i = 0; i < PAIR_COUNT && classes->count <= 2; i++) {
        size_t sides_seen = 0;
        for (size_t side = 0; side < 2; side++) {
            const label *word = &evident_pairs[i][side];
            pair[side] = *word;
            for (size_t k = 0; k < classes->count && pair[side].text == word->text; k++)
                if (spells(&classes->items[k], word))
                    pair[side] = classes->items[k];
            sides_seen += pair[side].text != word->text;
        }
        if (sides_seen == classes->count)
            return true;
    }
    return false;
}

bool class_add_folded(context *ctx, label_set *folded, const label *added, uint32_t *index)
{
    label copy = *added;
    copy.text = label_fold_case(ctx, added->text, strlen(added->text));
    bool ok = copy.text && label_set_insert(ctx, folded, &copy, index);
    context_free(ctx, copy.text);
    return ok;
}

bool find_case_variants(context *ctx, const label *labels, size_t count, const char *variants[2])
{
    variants[0] = variants[1] = nullptr;
    size_t first_text = 0;
    while (first_text < count && labels[first_text].kind != LABEL_TEXT)
        first_text++;

    label_set folded = {};
    bool ok = true;
    for (size_t i = first_text; ok && i < count && !variants[0]; i++) {
        uint32_t index;
        ok = class_add_folded(ctx, &folded, &labels[i], &index);
        if (ok && first_text + index != i) {
            variants[0] = labels[first_text + index].text;
            variants[1] = labels[i].text;
        }
    }
    label_set_free(ctx, &folded);
    return ok;
}

label_listing list_labels(const label_set *classes)
{
    constexpr size_t MOST_LISTED = 10;
    label_listing listing = {""};
    char *at = listing.text, *end = listing.text + sizeof listing.text;
    for (size_t i = 0; i < classes->count && i < MOST_LISTED; i++) {
        const char *quote = classes->items[i].kind == LABEL_TEXT ? "\"" : "";
        const char *joint = i + 1 == classes->count ? " and " : ", ";
        at += snprintf(at, (size_t)(end - at), "%s%s%.48s%s", i > 0 ? joint : "", quote,
                       classes->items[i].text, quote);
    }
    if (classes->count > MOST_LISTED)
        snprintf(at, (size_t)(end - at), " and %zu more", classes->count - MOST_LISTED);
    return listing;
}
