/* Users' text stays text, and fits. */
#include "api/output/markup.h"
#include "tests/output/rendering.h"

#include <math.h>
#include <stdcountof.h>
#include <stdlib.h>
#include <string.h>

TestSuite(markup, .fini = forget_case, .timeout = 60);

Test(markup, escapes_or_replaces_whatever_is_not_plain_text)
{
    static const char *const cases[][2] = {
        {"<a href=\"x\" b='&'>", "&lt;a href=&quot;x&quot; b=&#39;&amp;&#39;&gt;"},
        {"100%s %f", "100%s %f"},
        {"tab\tline\r\n", "tab line  "},
        {"\x01\x1b[2J\x7f\xc2\x9b", "\uFFFD\uFFFD[2J\uFFFD\uFFFD"},
        {"caf\xe9<", "caf\uFFFD&lt;"},
        {"cut \xe6\x97", "cut \uFFFD\uFFFD"},
        {"\xc0\xbc \xed\xa0\x80", "\uFFFD\uFFFD \uFFFD\uFFFD\uFFFD"}, /* overlong; a surrogate */
        {"\xef\xbf\xbe\xef\xbf\xbf", "\uFFFD\uFFFD"},                 /* XML forbids these two */
        {"a\xe2\x80\xae"
         "b\xe2\x80\xac",
         "a\uFFFDb\uFFFD"}, /* right-to-left override */
        {"猫 é שלום 🙂", "猫 é שלום 🙂"}};
    for (size_t i = 0; i < countof(cases); i++) {
        document out = {.ctx = case_context()};
        markup(&out, "%s", cases[i][0]);
        cr_expect_str_eq(out.text, cases[i][1]);
        document_free(&out);
    }
}

Test(markup, coordinates_are_within_half_a_hundredth)
{
    srand48(1);
    for (int i = 0; i < 5000; i++) {
        double value = (drand48() - 0.5) * pow(10, i % 6);
        document out = {.ctx = case_context()};
        markup(&out, "%f", value);
        cr_assert(fabs(strtod(out.text, nullptr) - value) <= 0.0050001, "%s for %g", out.text,
                  value);
        document_free(&out);
    }
}

Test(markup, a_long_name_keeps_both_ends_and_whole_characters)
{
    static const char *const names[][3] = {
        {"checkpoints/resnet50/learning_rate_0.001/epoch_17", "checkpoi", "poch_17<title>"},
        {"非常に長い日本語のクラス名がここに入ります", "非常に長い", "ります<title>"}};
    for (size_t i = 0; i < 2; i++) {
        document out = {.ctx = case_context()};
        markup_fitted(&out, names[i][0], 12.5);
        cr_expect(strstr(out.text, names[i][1]) == out.text, "%s", out.text);
        cr_expect(strstr(out.text, names[i][2]) && strstr(out.text, names[i][0]), "%s", out.text);
        *strchr(out.text, '<') = '\0';
        cr_expect_leq(text_width(out.text), 12.5, "%s", out.text);
        document_free(&out);
    }
}

#define HOSTILE "</text><script>"
#define ALSO_HOSTILE "' onload='&amp;]]>"

static void expect_only_text()
{
    cr_expect_eq(number_at("count(//script | //@onload)"), 0);
    cr_expect_gt(number_at("count(//text()[contains(., '" HOSTILE "')])"), 0);
    cr_expect_gt(number_at("count(//text()[contains(., \"" ALSO_HOSTILE "\")])"), 0);
}

static void expect_only_text_everywhere(plot_kind first, plot_kind last)
{
    for (plot_kind plot = first; plot <= last; plot++) {
        cr_assert(render_svg(plot), "%s", case_context()->problem.detail);
        expect_only_text();
    }
    render_html();
    expect_only_text();
}

Test(markup, class_names_stay_text)
{
    evaluate_csv("scores=" HOSTILE ",c&task=multiclass",
                 "label," HOSTILE ",c\n" HOSTILE ",0.8,0.2\nc,0.3,0.7\n");
    render_html();
    cr_expect_str_eq(text_at("//*[@data-role='scores']/code"), HOSTILE);

    evaluate_csv("", "{\"labels\": [\"" HOSTILE "\", \"" ALSO_HOSTILE "\", \"c\"],"
                     " \"scores\": [[0.8, 0.1, 0.1], [0.3, 0.6, 0.1], [0.5, 0.2, 0.3]],"
                     " \"classes\": [\"" HOSTILE "\", \"" ALSO_HOSTILE "\", \"c\"]}");
    expect_only_text_everywhere(PLOT_ROC, PLOT_CALIBRATION);
}

Test(markup, group_names_stay_text)
{
    evaluate_csv("groups=site", "label,score,site\n0,0.1," HOSTILE "\n1,0.9," HOSTILE "\n"
                                "0,0.6," ALSO_HOSTILE "\n1,0.4," ALSO_HOSTILE "\n");
    expect_only_text_everywhere(PLOT_ROC, PLOT_COST);
}

Test(markup, model_names_stay_text)
{
    compare_csv("", "{\"labels\": [0, 1, 0], \"scores\": {\"" HOSTILE "\": [0.1, 0.9, 0.2],"
                    " \"" ALSO_HOSTILE "\": [0.5, 0.4, 0.3]}}");
    expect_only_text_everywhere(PLOT_ROC, PLOT_COST);
}
