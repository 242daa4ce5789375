/* Where each option belongs: with one batch, with the run, or with a report on it. The run keeps
 * those that give its columns their meaning. */
#pragma once

#include "api/options/options.h"

/* Each refuses an option that would have no effect there. */
bool options_suit_batch(context *ctx, const options *chosen);
bool options_suit_report(context *ctx, const options *chosen);

/* Those of the options that a run keeps, as a JSON object; context_free it. */
char *run_options_encode(context *ctx, const options *chosen);

/* The `keep` among them, or all zero. */
[[nodiscard]] bool run_options_keep(context *ctx, const char *kept, duration *keep);

/* Whether two such objects differ in anything else. */
bool run_options_differ(const char *first, const char *second);

/* Adds the kept options that say how a body is read, unless `chosen` has them. */
bool run_options_lend(context *ctx, const char *kept, options *chosen);

/* Adds all but `keep` to `chosen`. A different value there is a problem of the kind `conflict`. */
bool run_options_apply(context *ctx, const char *kept, options *chosen, problem_kind conflict);
