/* Running totals of what the service has done, for /metrics. */
#pragma once

#include "server/monitoring/outcome.h"

#include <stdatomic.h>

constexpr size_t DURATION_BOUNDS = 12;
constexpr unsigned STATUS_LIMIT = 600;

/* In nanoseconds, ascending. */
extern const int64_t duration_bounds[DURATION_BOUNDS];

typedef _Atomic uint64_t counter;

typedef struct route_counters {
    counter by_status[STATUS_LIMIT];
    counter by_duration[DURATION_BOUNDS + 1]; /* under the first bound that is not exceeded */
    counter duration;
} route_counters;

typedef struct counters {
    counter connections, requests_in_flight;
    counter rows, bytes_in, bytes_out, dropped_log_lines;
    route_counters by_route[]; /* one for each route, then one for requests that match none */
} counters;

/* NULL on failure; else free() it. */
[[nodiscard]] counters *counters_create(size_t route_count);

void counters_add(counters *totals, const outcome *result);
