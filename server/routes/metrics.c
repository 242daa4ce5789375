/* GET /metrics: the counters, in Prometheus's text format. */
#include "server/monitoring/counters.h"
#include "server/resources/clock.h"
#include "server/resources/result_cache.h"
#include "server/routes/handlers.h"

#include <inttypes.h>
#include <stdcountof.h>

static void describe(document *out, const char *name, const char *type, const char *help)
{
    document_printf(out, "# HELP cutline_%s %s\n# TYPE cutline_%s %s\n", name, help, name, type);
}

/* Leaves the braces open for more labels. */
static void begin_sample(document *out, const char *name, const route *matched)
{
    document_printf(out, "cutline_%s{method=\"%s\",route=\"%s\"", name,
                    matched ? matched->method : "other", matched ? matched->path : "other");
}

static void write_statuses(document *out, const route_counters *of_route, const route *matched)
{
    for (unsigned status = 0; status < STATUS_LIMIT; status++) {
        uint64_t count = of_route->by_status[status];
        if (count > 0) {
            begin_sample(out, "requests_total", matched);
            document_printf(out, ",status=\"%u\"} %" PRIu64 "\n", status, count);
        }
    }
}

static void write_durations(document *out, const route_counters *of_route, const route *matched)
{
    uint64_t count = 0;
    for (size_t bucket = 0; bucket <= DURATION_BOUNDS; bucket++) {
        count += of_route->by_duration[bucket];
        begin_sample(out, "request_duration_seconds_bucket", matched);
        if (bucket < DURATION_BOUNDS)
            document_printf(out, ",le=\"%g\"", (double)duration_bounds[bucket] / SECOND);
        else
            document_text(out, ",le=\"+Inf\"");
        document_printf(out, "} %" PRIu64 "\n", count);
    }
    begin_sample(out, "request_duration_seconds_sum", matched);
    document_printf(out, "} %.6f\n", (double)of_route->duration / SECOND);
    begin_sample(out, "request_duration_seconds_count", matched);
    document_printf(out, "} %" PRIu64 "\n", count);
}

static void write_totals(document *out, const service *shared)
{
    const counters *totals = shared->counters;
    const cache_usage cache = result_cache_usage(shared->results);
    const struct {
        const char *name, *type, *help;
        uint64_t value;
    } samples[] = {
        {"rows_total", "counter", "Rows read from request bodies.", totals->rows},
        {"received_bytes_total", "counter", "Bytes of request bodies.", totals->bytes_in},
        {"sent_bytes_total", "counter", "Bytes of reply bodies.", totals->bytes_out},
        {"dropped_log_lines_total", "counter", "Log lines lost to a slow reader.",
         totals->dropped_log_lines},
        {"requests_in_flight", "gauge", "Requests under way.", totals->requests_in_flight},
        {"connections", "gauge", "Open connections.", totals->connections},
        {"max_connections", "gauge", "The limit on connections.", shared->settings.max_connections},
        {"memory_used_bytes", "gauge", "Memory that requests hold.",
         resources_memory_used(shared->resources)},
        {"memory_budget_bytes", "gauge", "The memory budget.",
         resources_memory_budget(shared->resources)},
        {"cache_bytes", "gauge", "Memory that cached results of runs hold.", cache.bytes},
        {"cache_hits_total", "counter", "Results found in the cache.", cache.hits},
        {"cache_misses_total", "counter", "Results that had to be computed.", cache.misses},
    };
    for (size_t i = 0; i < countof(samples); i++) {
        describe(out, samples[i].name, samples[i].type, samples[i].help);
        document_printf(out, "cutline_%s %" PRIu64 "\n", samples[i].name, samples[i].value);
    }
}

/* NULL for the place that counts requests with no route. */
static const route *route_at(const service *shared, size_t index)
{
    return index < shared->route_count ? &shared->routes[index] : nullptr;
}

bool route_metrics(request *req)
{
    const route_counters *by_route = req->service->counters->by_route;
    document *out = reply_begin(&req->reply, 200, "text/plain; version=0.0.4; charset=utf-8");

    describe(out, "build_info", "gauge", "The running version.");
    document_printf(out, "cutline_build_info{version=\"%s\"} 1\n", cutline_version());
    write_totals(out, req->service);

    describe(out, "requests_total", "counter", "Finished requests.");
    for (size_t i = 0; i <= req->service->route_count; i++)
        write_statuses(out, &by_route[i], route_at(req->service, i));

    describe(out, "request_duration_seconds", "histogram", "From first byte in to last byte out.");
    for (size_t i = 0; i <= req->service->route_count; i++)
        if (by_route[i].duration > 0)
            write_durations(out, &by_route[i], route_at(req->service, i));
    return true;
}
