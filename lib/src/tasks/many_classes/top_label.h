/* The calibration of a multiclass model's confidence in its highest score (Guo et al., 2017). */
#pragma once

#include "base/job.h"
#include "base/score_format.h"

/* Over the ten bins of a binary report. */
[[nodiscard]] bool cl_top_label_ece(cl_job *job, const cutline_data *data, cl_score_format format,
                                    double *ece);
