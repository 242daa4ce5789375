/* The quickest tally that gives all that is wanted of one class against the rest. */
#pragma once

#include "tasks/report.h"

/* `ranking` is as for cl_tally_ranked. A `standalone` report also tells of its negative class. */
[[nodiscard]] bool cl_tally_for(cl_arena *arena, const cl_settings *settings,
                                const cl_ranking *ranking, const cutline_data *rows,
                                bool standalone, cl_tally *tally);
