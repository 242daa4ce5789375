/* Sentences on drift, and on rows with no label. */
#pragma once

#include "api/output/people/printer.h"

void print_drift_notes(printer *to);
