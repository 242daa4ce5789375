/* Problems in the command line's terms. */
#pragma once

#include "api/problem.h"

/* Rewrites the options that the detail names as flags: "set task=binary" becomes
 * "set --task=binary". What stands in double quotes is the user's text, and stays. */
void name_options_as_flags(problem *failure);
