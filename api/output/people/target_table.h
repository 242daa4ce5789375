/* The operating points that `at` asks for, as a table. */
#pragma once

#include "api/output/people/printer.h"

void print_targets(printer *to);
