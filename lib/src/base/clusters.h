/* The numbers of the rows' clusters. */
#pragma once

#include "base/job.h"

/* Numbers the clusters from 0, as they first appear in rows with mass. Arrays by cluster are then
 * no longer than the rows, and no result depends on the caller's numbers. */
[[nodiscard]] bool cl_number_clusters(cl_arena *arena, cutline_data *data);

/* One more than the highest number. */
size_t cl_cluster_count(const cutline_data *data);
