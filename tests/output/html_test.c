/* The HTML report says what the library computed. */
#include "tests/output/rendering.h"

#include <stdcountof.h>
#include <string.h>
#include <time.h>

TestSuite(html, .fini = forget_case, .timeout = 60);

static const char four_rows[] = "label,score,site\n0,0.1,a\n0,0.4,b\n1,0.35,a\n1,0.8,b\n";

/* The first text in the cell under a heading, so without its interval. */
static const char *cell(const char *title, const char *row, const char *column)
{
    double position = number_at(
        "count(//section[h2='%s']//thead//th[. = '%s']/preceding-sibling::th)", title, column);
    return text_at("normalize-space(//section[h2='%s']//tr[th='%s']/td[%.0f]/text())", title, row,
                   position);
}

Test(html, four_rows_worked_by_hand)
{
    evaluate_csv("cost_ratio=3&groups=site", four_rows);
    render_html();
    cr_expect(strstr(text_at("//section[@class='advice']/p"), "least 0.2."));
    cr_expect_str_eq(text_at("//div[dt='AUROC']/dd"), "0.7500");
    const char *points = "At the recommended threshold 0.2, and at threshold 0.5";
    cr_expect_str_eq(cell(points, "Cost", "Default"), "3");
    cr_expect_str_eq(cell(points, "Cost", "Recommended"), "1");
    cr_expect_str_eq(cell(points, "Precision", "Recommended"), "0.6667");
    cr_expect_str_eq(cell("Classes, at threshold 0.5", "0", "Precision"), "0.6667");
    cr_expect_str_eq(cell("Classes, at threshold 0.5", "1", "Recall"), "0.5000");
    cr_expect_str_eq(cell("Groups, at threshold 0.5", "a", "Precision"), "n/a");
    cr_expect_str_eq(cell("Groups, at the recommended threshold 0.2", "b", "False positives"), "1");
    cr_expect_str_eq(text_at("//li[@data-code='none_called_positive']/b"), "a.");
    cr_expect_str_eq(text_at("//*[@id='cuts']/@data-min-cost-ratio"), "[0,1]");
}

Test(html, intervals_stand_beside_their_measures)
{
    evaluate_csv("confidence=0.95", four_rows);
    render_html();
    /* Wilson's interval for 1 of 2. */
    cr_expect_str_eq(text_at("//tr[th='Recall']/td/small"), "0.0945 to 0.9055");
    cr_expect(strstr(text_at("//footer"), "95% confidence"));
}

Test(html, there_is_no_slider_table_where_it_would_mislead)
{
    static const char *const queries[] = {"min_recall=0.9", "max_fpr=0.1", "objective=youden"};
    for (size_t i = 0; i < countof(queries); i++) {
        evaluate_csv(queries[i], four_rows);
        render_html();
        cr_expect_eq(number_at("count(//*[@id='cuts']/@data-min-cost-ratio)"), 0, "%s", queries[i]);
    }
}

Test(html, a_comparison_has_each_model_and_each_pair)
{
    compare_csv("scores=old,new", "label,old,new\n0,0.1,0.1\n0,0.4,0.2\n1,0.35,0.7\n1,0.8,0.8\n");
    render_html();
    cr_expect(strstr(text_at("//section[@class='advice']/p"), "\"new\" costs least"));
    cr_expect_str_eq(cell("Models, at threshold 0.5", "new", "AUROC"), "1.0000");
    cr_expect_str_eq(
        cell("Differences, called as above but costed at each best cut", "old minus new", "AUROC"),
        "-0.2500");
    cr_expect_str_eq(cell("Models, each at its recommended threshold", "new", "Threshold"), "0.5");
}

Test(html, many_classes_have_averages_and_thresholds)
{
    evaluate_csv("scores=a,b,c", "label,a,b,c\na,0.7,0.2,0.1\nb,0.5,0.4,0.1\nc,0.1,0.1,0.8\n");
    render_html();
    cr_expect_str_eq(text_at("//div[dt='Macro AUROC']/dd"), "1.0000");
    cr_expect_str_eq(cell("Classes, by the highest score", "(macro)", "Precision"), "0.5000");
    cr_expect_str_eq(
        cell("Each class against the rest, at its recommended threshold", "b", "Threshold"), "0.3");
}

Test(html, has_one_order)
{
    evaluate_csv("require=auroc>=0.9&groups=site", four_rows);
    render_html();
    static const char *const order[] = {"summary",  "verdict failed", "advice",
                                        "headline", "plots",          "warnings"};
    for (size_t i = 0; i < countof(order); i++)
        cr_expect_str_eq(text_at("(//article/*[@class])[%zu]/@class", i + 1), order[i]);
    cr_expect_eq(number_at("count(//*[@class='warnings']/following::table)"), 0);
}

Test(html, names_its_title_source_and_date)
{
    const evaluation *result = evaluate_csv("title=<b>Q1, fraud&source=a<b.csv", four_rows);
    render_html();
    cr_expect_str_eq(text_at("//h1"), "<b>Q1, fraud");
    cr_expect_str_eq(text_at("/html/head/title"), "<b>Q1, fraud");
    cr_expect_str_eq(text_at("//*[@class='source']/bdi"), "a<b.csv");
    const time_t now = (time_t)(result->options->now / 1000);
    char today[16];
    strftime(today, sizeof today, "%F", gmtime(&now));
    cr_expect_str_eq(text_at("//*[@class='source']/time"), today);
}

Test(html, each_cell_carries_its_heading_for_a_narrow_screen)
{
    evaluate_csv("groups=site", four_rows);
    render_html();
    cr_expect_str_eq(text_at("//tr[th='b']/td[@data-label='Precision']"), "1.0000");
    cr_expect_eq(number_at("count(//td[not(@data-label) or @data-label=''])"), 0);
}
