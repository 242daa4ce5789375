/* Options in messages, as each front end spells them. */
#include "api/base/problem.h"

#include <criterion/criterion.h>

static void expect_spelt(problem failure, dialect spoken, const char *expected)
{
    problem_spell(&failure, spoken);
    cr_expect_str_eq(failure.detail, expected);
}

Test(message, each_front_end_spells_options_its_own_way)
{
    problem p;
    problem_set(&p, PROBLEM_INVALID_OPTION, "Set `%s`, `labels=%s`, `max_fpr=0.1`", "top_k", "y");
    problem_add(&p, " or `classes=%s`.", "it's,2");
    problem_locate(&p, nullptr, -1, 7);
    problem_state_place(&p);
    expect_spelt(p, DIALECT_QUERY, "Line 7: Set top_k, labels=y, max_fpr=0.1 or classes=it's,2.");
    expect_spelt(p, DIALECT_FLAGS,
                 "Line 7: Set --top-k, --labels y, --max-fpr 0.1 or --classes 'it'\\''s,2'.");
    expect_spelt(p, DIALECT_KEYWORDS,
                 "Line 7: Set top_k, labels=\"y\", max_fpr=0.1 or classes=[\"it's\", 2].");
}

Test(message, users_text_is_never_an_option)
{
    problem p;
    problem_set(&p, PROBLEM_INVALID_VALUE, "%s is no `positive`.", "`top_k=1` cost_ratio `");
    expect_spelt(p, DIALECT_FLAGS, "`top_k=1` cost_ratio ` is no --positive.");
}

Test(message, an_option_that_is_cut_off_stays_as_it_is)
{
    for (int width = 980; width < 1030; width++) {
        problem p;
        problem_set(&p, PROBLEM_INVALID_VALUE, "%*s`cost_ratio=10` and more", width, "");
        problem_locate(&p, nullptr, -1, 12345);
        problem_state_place(&p);
        problem_spell(&p, DIALECT_FLAGS);
        cr_expect_lt(strlen(p.detail), MESSAGE_BYTES);
        cr_expect_null(strchr(p.detail, '`'));
    }
}
