#include "api/output/people/test_sentence.h"

#include "api/output/prose.h"

#include <math.h>

static figure figure_of(const tested_field *tested, double value)
{
    return tested->amount ? prose_amount(value) : prose_rate(value + 0.0);
}

static void write_evidence(document *out, const evaluation *result, const tested_field *tested,
                           const cutline_test *test, cutline_interval interval)
{
    const bool adjusted = result->comparison->pair_count * result->tested.count > 1;
    if (!isnan(interval.low))
        document_printf(out, " [%s, %s]", figure_of(tested, interval.low).text,
                        figure_of(tested, interval.high).text);
    if (!isnan(test->p_adjusted))
        document_printf(out, ", %sp %s%s", adjusted ? "adjusted " : "",
                        test->p_adjusted < 0.0001 ? "" : "= ",
                        prose_p_value(test->p_adjusted).text);
    document_text(out, ".");
}

void write_test_sentence(document *out, const evaluation *result, const cutline_pair *pair,
                         size_t index)
{
    const cutline_test *test = &pair->tests[index];
    const tested_field *tested = &result->tested.fields[index];
    /* The better model comes first, and the difference is from its side. */
    const bool turned = test->better == pair->b;
    const char *first = result->model_names[turned ? pair->b : pair->a];
    const char *second = result->model_names[turned ? pair->a : pair->b];
    if (isnan(test->difference)) {
        document_printf(out, "%s and %s cannot be compared on %s, which is undefined.", first,
                        second, tested->name);
        return;
    }
    if (test->better != CUTLINE_NO_MODEL)
        document_printf(out, "%s is better than %s on %s: ", first, second, tested->name);
    else if (test->p_adjusted < 1 - result->comparison->confidence)
        document_printf(out, "%s differs from %s in %s: ", first, second, tested->name);
    else
        document_printf(out, "These rows do not tell %s from %s on %s: ", first, second,
                        tested->name);
    document_printf(out, "the difference is %s",
                    figure_of(tested, turned ? -test->difference : test->difference).text);
    write_evidence(out, result, tested, test,
                   turned ? (cutline_interval){-test->interval.high, -test->interval.low}
                          : test->interval);
}
