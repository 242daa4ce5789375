/* The usual call: each keyword is a plain array under a role's name, or a plain option. Sorting
 * those in Python would take as long as evaluating a small batch. */
#pragma once

#include "python/native/columns.h"

/* Holds the arrays among `keywords`, and gives a new dict of the others, as texts. Gives NULL if
 * any keyword is not plain, or with an exception set. Release the columns in every case. */
[[nodiscard]] PyObject *hold_plain_keywords(PyObject *keywords, held_columns *held);
