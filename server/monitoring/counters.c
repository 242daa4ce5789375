/* Running totals of what the service has done. */
#include "server/monitoring/counters.h"

#include "server/resources/clock.h"

#include <stdlib.h>

const int64_t duration_bounds[DURATION_BOUNDS] = {
    250 * MICROSECOND, MILLISECOND,       5 * MILLISECOND, 10 * MILLISECOND,
    25 * MILLISECOND,  100 * MILLISECOND, SECOND / 4,      SECOND,
    5 * SECOND,        15 * SECOND,       60 * SECOND,     300 * SECOND,
};

counters *counters_create(size_t route_count)
{
    return calloc(1, sizeof(counters) + (route_count + 1) * sizeof(route_counters));
}

void counters_add(counters *totals, const outcome *result)
{
    size_t bucket = 0;
    while (bucket < DURATION_BOUNDS && result->duration > duration_bounds[bucket])
        bucket++;

    route_counters *of_route = &totals->by_route[result->route_index];
    of_route->by_status[result->status % STATUS_LIMIT]++;
    of_route->by_duration[bucket]++;
    of_route->duration += (uint64_t)result->duration;
    totals->rows += result->rows;
    totals->bytes_in += result->bytes_in;
    totals->bytes_out += result->bytes_out;
}
