/* A list in one cell, as Python, NumPy, PyTorch and Spark print it: [0.2, 0.8], [0.2 0.8],
 * [np.float32(0.2), np.float32(0.8)] or tensor([0.2, 0.8], device='cuda:0'). */
#pragma once

#include "api/input/scan/span.h"

/* Steps through a list. Items point into the cell. */
typedef struct list_walk {
    const char *at, *end;
    bool has_commas; /* else blanks separate the items */
    span item;
} list_walk;

/* False if the trimmed cell is no list. A wrapped number such as tensor(0.2) is a list of one. */
bool list_walk_start(list_walk *walk, span cell);
bool list_walk_next(list_walk *walk);

size_t list_length(list_walk walk);

/* Whether the list has two or more items, and all are 0, 1, true or false. */
bool list_is_indicator(list_walk walk);

/* Whether "..." stands for some of the items. */
bool list_is_abridged(list_walk walk);
