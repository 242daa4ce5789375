/* How labels relate as classes: their order, their synonyms, and which of a pair is positive. */
#pragma once

#include "api/table/label.h"

/* For qsort: as label_compare, but with "fold2" before "fold10". */
int label_order(const void *first, const void *second);

/* As label_set_find, except that failing an exact match, true is 1, false is 0, and the words of
 * the evident pairs match in any letter case. */
uint32_t class_find(const label_set *classes, const label *wanted);

/* Appends the label unless the set has exactly it. */
[[nodiscard]] bool class_add(context *ctx, label_set *classes, const label *added);
[[nodiscard]] bool class_add_all(context *ctx, label_set *classes, const label *added,
                                 size_t count);

/* Appends 0 to count - 1. */
[[nodiscard]] bool class_add_indices(context *ctx, label_set *classes, size_t count);

/* Where the labels are one or both of 0/1, -1/1, false/true, no/yes or negative/positive: that
 * pair, negative first, spelt as in the set where it is there. */
bool evident_pair(const label_set *classes, label pair[2]);

/* Adds the label with its letter case folded, and gives its index in `folded`. */
[[nodiscard]] bool class_add_folded(context *ctx, label_set *folded, const label *added,
                                    uint32_t *index);

/* Gives two labels that differ only in letter case, or NULLs. */
[[nodiscard]] bool find_case_variants(context *ctx, const label *labels, size_t count,
                                      const char *variants[2]);

/* The first few labels, for a message: "cat", "dog" and 3 more. */
typedef struct label_listing {
    char text[600];
} label_listing;

label_listing list_labels(const label_set *classes);
