/* Every route that the service answers. */
#pragma once

#include "server/http/route.h"

extern const route routes[];
extern const size_t route_count;
