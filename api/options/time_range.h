/* The range of time that `from` and `to` choose. */
#pragma once

#include "api/options/options.h"

bool asks_for_range(const options *chosen);

/* An end that is not given is that of all time. */
time_range chosen_range(const options *chosen);
