/* Sets of labels: text that stays text, long runs of marks, and moving cells between sets. */
#include "api/table/relabel.h"

#include <criterion/criterion.h>
#include <stdcountof.h>

static limits bounds;
static context ctx = {.limits = &bounds};
static label_set first, second;

static void set_up()
{
    bounds = limits_default();
}

static void tear_down()
{
    label_set_free(&ctx, &first);
    label_set_free(&ctx, &second);
}

TestSuite(label_set, .init = set_up, .fini = tear_down);

static const label *added(label_set *set,
                          bool add(context *, label_set *, const char *, size_t, uint32_t *),
                          const char *text)
{
    uint32_t index;
    cr_assert(add(&ctx, set, text, strlen(text), &index), "%s", ctx.problem.detail);
    return &set->items[index];
}

Test(label_set, numerals_read_as_text_keep_their_spelling)
{
    static const label cases[] = {
        {LABEL_NUMBER, "3.1", 3.1}, {LABEL_TEXT, "3.10", 0}, {LABEL_NUMBER, "7", 7},
        {LABEL_TEXT, "007", 0},     {LABEL_TEXT, "7.00", 0}, {LABEL_TEXT, "7e0", 0},
        {LABEL_TEXT, "+7", 0},      {LABEL_TEXT, ".0", 0},   {LABEL_BOOLEAN, "true", 1},
        {LABEL_TEXT, "v1.0", 0},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        const label *read = added(&first, label_set_add_text, cases[i].text);
        cr_expect_str_eq(read->text, cases[i].text);
        cr_expect(read->kind == cases[i].kind && read->number == cases[i].number, "%s", read->text);
    }
    cr_expect_str_eq(added(&first, label_set_add_text, " 7.0 ")->text, "7");
    cr_expect_eq(first.count, countof(cases));
}

Test(label_set, the_text_of_a_label_makes_that_label_again)
{
    static const char *const spellings[] = {"1e-7", "1e22", "-0.0", "9007199254740993.0", "TRUE"};
    for (size_t i = 0; i < countof(spellings); i++) {
        const label *read = added(&first, label_set_add, spellings[i]);
        cr_expect_eq(label_compare(read, added(&second, label_set_add_text, read->text)), 0);
    }
}

/* An x under `above` acute accents (class 230), then over `below` dots (class 220). */
static const char *with_marks(size_t above, size_t below)
{
    static char text[4096];
    char *end = stpcpy(text, "x");
    for (size_t i = 0; i < above + below; i++)
        end = stpcpy(end, i < above ? "\u0301" : "\u0323");
    return text;
}

Test(label_set, marks_are_put_in_order_thirty_at_a_time)
{
    const char *ordered = added(&first, label_set_add, with_marks(29, 1))->text;
    cr_expect_eq(strncmp(ordered, "x\u0323\u0301", 5), 0);

    /* No mark moves out of its thirty, which is what bounds the work. */
    const char *sent = with_marks(990, 990);
    cr_expect_str_eq(added(&first, label_set_add, sent)->text, sent);
}

Test(label_set, cells_move_to_a_set_that_gains_only_their_labels)
{
    static const char *const texts[] = {"a", "unused", "3.10", "b"};
    for (size_t i = 0; i < countof(texts); i++)
        added(&first, label_set_add_text, texts[i]);
    added(&second, label_set_add, "b");

    uint16_t narrow[] = {3, 0, 2, 3};
    uint32_t wide[] = {2, 2, 0};
    cr_assert(relabel(&ctx, (label_cells){narrow, 4, sizeof *narrow}, &first, &second));
    cr_assert(relabel(&ctx, (label_cells){wide, 3, sizeof *wide}, &first, &second));
    cr_expect_arr_eq(narrow, ((uint16_t[]){0, 1, 2, 0}), sizeof narrow);
    cr_expect_arr_eq(wide, ((uint32_t[]){2, 2, 1}), sizeof wide);
    cr_assert_eq(second.count, 3);
    cr_expect_str_eq(second.items[2].text, "3.10");
    cr_expect(label_cells_are_below((label_cells){wide, 3, sizeof *wide}, 3));
    cr_expect_not(label_cells_are_below((label_cells){wide, 3, sizeof *wide}, 2));
}
