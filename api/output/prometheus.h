/* A report's numbers as gauges, in Prometheus's text format. groups.north.metrics.f1 becomes
 * cutline_groups_metrics_f1{group="north"}. */
#pragma once

#include "api/output/document.h"
#include "api/report/result.h"

void write_prometheus(document *out, const evaluation *result);
