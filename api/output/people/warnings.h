/* Warnings for people. One that many groups or models share is said once, with their names. */
#pragma once

#include "api/output/people/printer.h"

void print_warnings(printer *to);
