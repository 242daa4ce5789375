/* Multilabel rows that list the classes that apply: ["news", "sport"]. */
#pragma once

#include "api/input/columns/builder.h"

/* Turns the sets of labels, and of predictions, into rows of 0 and 1. Unless the options list the
 * classes, they gain those that were found. */
[[nodiscard]] bool spell_out_class_sets(builder *columns);
