/* A series for people: its plot, and a table for all rows and for each group. */
#pragma once

#include "api/output/people/printer.h"

void print_series(printer *to);
