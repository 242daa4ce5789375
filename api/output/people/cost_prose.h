/* Sentences on the band for review, on deciding each row by itself, and on a cost matrix. */
#pragma once

#include "api/output/people/printer.h"

void print_cost_notes(printer *to);
