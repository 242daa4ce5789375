/* Finds the name that a misspelt one was meant to be. */
#pragma once

#include <stddef.h>

/* Start with {.typed = ...}, then offer every real name. */
typedef struct spelling {
    const char *typed;
    const char *nearest;
    size_t distance;
} spelling;

void spelling_offer(spelling *search, const char *name);
