/* Prints the lists of options and rates as JSON, for write_options.py. */
#include "api/options/options.h"

#include <math.h>
#include <stdio.h>

static json_t *described(const option_description *about)
{
    static const char *const uses[] = {[FOR_REPORT] = "report",
                                       [FOR_CLASSES] = "classes",
                                       [FOR_READING] = "reading",
                                       [FOR_COLUMNS] = "columns"};
    json_t *choices = json_array();
    for (size_t i = 0; about->choices && about->choices[i]; i++)
        json_array_append_new(choices, json_string(about->choices[i]));
    option_range range = about->range;
    bool bounded = range.low != range.high;
    return json_pack("{ss ss ss ss ss? ss? ss? so sb sb sb so? so? sb}", "name", about->name, "use",
                     uses[about->use], "type", about->kind->type, "summary", option_summary(about),
                     "argument", option_argument(about), "usual", about->usual, "details",
                     about->details, "choices", choices, "list", option_takes_list(about), "matrix",
                     about->matrix, "runs_only", about->runs_only, "low",
                     bounded && isfinite(range.low) ? json_real(range.low) : nullptr, "high",
                     bounded && isfinite(range.high) ? json_real(range.high) : nullptr, "open",
                     range.open);
}

int main()
{
    json_t *rows = json_array();
    for (option which = 0; which < OPTION_COUNT; which++)
        json_array_append_new(rows, described(option_describe(which)));
    json_t *rates = json_array(), *lists = json_pack("{so so}", "options", rows, "rates", rates);
#define X(name, formula, low, high, better, shown, heading, summary)                               \
    json_array_append_new(rates, json_pack("{ss si so? ss}", "name", #name, "low", low, "high",    \
                                           isfinite((double)(high)) ? json_real(high) : nullptr,   \
                                           "summary", summary));
    CUTLINE_RATES(X)
#undef X
    int status = json_dumpf(lists, stdout, 0);
    json_decref(lists);
    return status != 0;
}
