#include "api/output/people/verdict_text.h"

#include "api/output/prose.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static constexpr size_t MOST_NAMED = 5;

void write_verdict_headline(document *out, const evaluation *result)
{
    const verdict *outcome = &result->verdict;
    size_t failed = 0;
    for (size_t i = 0; i < outcome->count; i++)
        failed += !outcome->checks[i].passed;
    if (outcome->count == 1)
        document_text(out, failed ? "FAILED: the requirement does not hold"
                                  : "PASSED: the requirement holds");
    else if (failed)
        document_printf(out, "FAILED: %zu of %zu requirements %s not hold", failed, outcome->count,
                        failed == 1 ? "does" : "do");
    else
        document_printf(out, "PASSED: all %zu requirements hold", outcome->count);
    double assurance = result->options->metrics.assurance;
    if (!isnan(assurance))
        document_printf(out, " with %.6g%% assurance", 100 * assurance);
    document_text(out, ".");
}

/* Four digits, or as many as show on which side of the bound it lies. */
static figure beside(double value, double bound)
{
    figure out;
    for (int digits = 4; digits < 17; digits++) {
        snprintf(out.text, sizeof out.text, "%.*g", digits, value);
        double shown = strtod(out.text, nullptr);
        if ((shown < bound) == (value < bound) && (shown > bound) == (value > bound) &&
            !strstr(out.text, "e+"))
            return out;
    }
    return prose_exact(value);
}

static const char *words_for(const char *reason)
{
#define X(NAME, code, words)                                                                       \
    if (strcmp(reason, code) == 0)                                                                 \
        return words;
    CHECK_REASONS(X)
#undef X
    return reason;
}

void write_check_sentence(document *out, const check *outcome)
{
    document_printf(out, "%s %s %s %s", outcome->field, outcome->relation,
                    prose_exact(outcome->bound).text, outcome->passed ? "holds" : "fails");
    const name_list *failed = &outcome->failed;
    for (size_t i = 0; i < failed->count && i < MOST_NAMED; i++)
        document_printf(out, "%s \"%s\"",
                        i == 0                   ? " for"
                        : i + 1 == failed->count ? " and"
                                                 : ",",
                        failed->items[i]);
    if (failed->count > MOST_NAMED)
        document_printf(out, " and %zu more", failed->count - MOST_NAMED);
    if (outcome->reason) {
        document_printf(out, ": %s.", words_for(outcome->reason));
        return;
    }
    document_printf(out, ": %s is %s", failed->count > 1 ? "the worst" : "it",
                    beside(outcome->value, outcome->bound).text);
    if (outcome->limit != outcome->value)
        document_printf(out, ", and could be %s", beside(outcome->limit, outcome->bound).text);
    document_text(out, ".");
}
