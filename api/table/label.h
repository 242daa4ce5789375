/* Labels by value: 1, 1.0, "1" and 1e0 are one label, and text is trimmed and NFC-normalised. */
#pragma once

#include "api/base/dictionary.h"

typedef enum label_kind : uint8_t { LABEL_NUMBER, LABEL_BOOLEAN, LABEL_TEXT } label_kind;

typedef struct label {
    label_kind kind;
    /* The one spelling of this value, in valid UTF-8: equal labels have equal text. For numbers
     * and booleans it is also their JSON. */
    char *text;
    double number; /* for LABEL_NUMBER; 0 or 1 for LABEL_BOOLEAN */
} label;

/* Distinct labels, numbered in order of arrival. All zero is the empty set. */
typedef struct label_set {
    size_t count;
    label *items;
    size_t capacity;
    dictionary indices; /* by text */
} label_set;

constexpr uint32_t LABEL_ABSENT = DICTIONARY_ABSENT;

/* In a row of labels, this stands for a cell that was missing. */
constexpr char UNKNOWN_LABEL_TEXT[] = "null";

/* The one label of a row that has none yet. No class can be empty. Stored batches hold this. */
constexpr char UNLABELLED_TEXT[] = "";

/* Adds the label that `text` spells, unless it is there, and gives its index. true, True and
 * TRUE are one boolean, which is not the number 1. Refuses text that is too long or not UTF-8. */
[[nodiscard]] bool label_set_add(context *ctx, label_set *set, const char *text, size_t length,
                                 uint32_t *index);

/* The same, but 3.10 and 007 stay text, apart from 3.1 and 7. Only 7.0 is still 7. This is how
 * groups are read. Given the `text` of any label, such as a stored one, it makes that label. */
[[nodiscard]] bool label_set_add_text(context *ctx, label_set *set, const char *text, size_t length,
                                      uint32_t *index);

/* Adds a copy of a label from any set, unless it is there, and gives its index. */
[[nodiscard]] bool label_set_insert(context *ctx, label_set *set, const label *added,
                                    uint32_t *index);

/* The index of a label from any set, or LABEL_ABSENT. */
uint32_t label_set_find(const label_set *set, const label *wanted);

void label_set_free(context *ctx, label_set *set);

/* As strcmp, and 0 only for equal labels: numbers by value, then false and true, then text. */
int label_compare(const label *a, const label *b);

/* Narrows text to what lies between its leading and trailing white space, Unicode's included. */
void label_trim(const char **text, size_t *length);

/* A copy of `text` that is equal for texts that differ only in letter case; context_free it. */
[[nodiscard]] char *label_fold_case(context *ctx, const char *text, size_t length);

/* Whether the bytes are UTF-8, with no zero among them. */
bool is_utf8_text(const char *text, size_t length);
