/* Each kind of value, read into a struct of the test's own. */
#include "api/options/row.h"
#include "api/options/targets.h"
#include "api/options/values.h"

#include <criterion/criterion.h>

typedef struct options {
    double cost;
    name_list column, words;
    number_list grid;
} options;

static const option_description cost = {
    .name = "cost", NUMBER_OR_COLUMN(cost, column), .range = RANGE(0, INFINITY)};
static const option_description words = {.name = "words", TEXTS(words)};
static const option_description grid = {.name = "grid", MATRIX(grid)};

static limits bounds;
static context ctx = {.limits = &bounds};
static options value;

static void clear()
{
    bounds = limits_default();
    option_value_reset(&ctx, &value, &cost, &(options){});
    option_value_reset(&ctx, &value, &words, &(options){});
    option_value_reset(&ctx, &value, &grid, &(options){});
}

TestSuite(option_values, .fini = clear);

static bool from_text(const option_description *about, const char *text)
{
    clear();
    return option_read_text(&ctx, &value, about, text, true);
}

static bool from_json(const option_description *about, const char *text)
{
    clear();
    json_t *json = json_loads(text, JSON_DECODE_ANY, nullptr);
    cr_assert(json);
    bool done = option_read_json(&ctx, &value, about, json);
    json_decref(json);
    return done;
}

Test(option_values, a_number_or_a_column)
{
    cr_expect(from_text(&cost, "2.5") && value.cost == 2.5 && value.column.count == 0);
    cr_assert(from_text(&cost, "amount, net") && value.column.count == 1);
    cr_expect_str_eq(value.column.items[0], "amount, net");
    cr_expect_not(from_json(&cost, "-1"));
    cr_expect_str_eq(ctx.problem.detail, "cost must be 0 or more.");
}

Test(option_values, a_list_of_words)
{
    cr_assert(from_json(&words, "\"auroc>=0.9, fpr:0.1\"") && value.words.count == 2);
    cr_expect_str_eq(value.words.items[1], "fpr:0.1");
    cr_expect(from_json(&words, "[\"a,b\", \"c\"]") && value.words.count == 2);
    cr_expect_not(from_text(&words, "a,,b"));
}

static bool has_grid()
{
    const double *cells = value.grid.items;
    return value.grid.count == 4 && cells[0] == 0 && cells[1] == 1 && cells[2] == 3 &&
           cells[3] == 0;
}

Test(option_values, a_matrix)
{
    cr_expect(from_text(&grid, "0,1;3,0") && has_grid());
    cr_expect(from_text(&grid, "0,1,3,0") && has_grid());
    cr_expect(from_json(&grid, "[[0,1],[3,0]]") && has_grid());
    cr_expect(from_json(&grid, "\"0,1;3,0\"") && has_grid());
    cr_expect_not(from_text(&grid, "0;1,3,0"));
    cr_expect_not(from_text(&grid, "0,1;3"));
    cr_expect_not(from_json(&grid, "[[0,1,3],[0]]"));
    cr_expect_not(from_json(&grid, "[[0,1],3]"));
}
