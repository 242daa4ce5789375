/* The rules that weigh evidence. Each looks for an ordinary input that the plain reading would
 * get wrong, and refuses it with the option that settles it. None ever picks the other reading.
 * They return false once they have refused. */
#pragma once

#include "api/classes/resolver.h"

/* ---- Labels: evidence_labels.c -------------------------------------------------------------- */

/* Before rows are ignored by default: -100, at `code` in the labels, does not look like a class. */
[[nodiscard]] bool check_default_padding(const resolver *r, uint32_t code);

/* These take the labels and predictions that rows have as `r->classes`, in order. */

/* No two differ only in letter case. */
[[nodiscard]] bool check_letter_case(const resolver *r);

/* They are classes, and not the chances of a class. */
[[nodiscard]] bool check_hard_labels(const resolver *r);

/* None is a code for "no label", as 255 is beside 0, 1 and 2. */
[[nodiscard]] bool check_no_void_label(const resolver *r);

/* For a label that is refused anyway, to give the likely cause. */
bool is_soft_label(const label *value);
bool refuse_soft_label(const resolver *r, const label *value);

/* ---- Scores: evidence_scores.c -------------------------------------------------------------- */

/* With `r->classes` as above: the score columns are classes, and not rival models. */
[[nodiscard]] bool check_not_models(const resolver *r);

/* Once each score column has been given its class in `r->classes`, and before labels are recoded:
 * no other usual order fits the rows far better. Clears `zero_assumed` if the rows bear it out. */
[[nodiscard]] bool check_column_order(const resolver *r);

/* For binary rows that are recoded: the one score is the positive's, and not the prediction's. */
[[nodiscard]] bool check_not_confidence(const resolver *r);
