/* Options in a query and in a body. */
#include "tests/api/exchange.h"

#include <stdcountof.h>

#define WITH(members) "{'labels':[1,0],'scores':[0.9,0.4]," members "}"
#define BODY "{'labels':[1,0],'scores':[0.9,0.4]}"

Test(options, a_misspelt_name_is_refused_with_the_nearest_real_one)
{
    EXPECT(WITH("'cost_ration':10"), "",
           "{'status':400,'code':'unknown_option','type':'urn:cutline:problem:unknown_option',"
           "'title':'Unknown option','detail':'~\\'cost_ratio\\'','row':'(absent)'}");
    REFUSED(WITH("'cost_ration':[10]"), "", "unknown_option", "\\'cost_ratio\\'");
    REFUSED(BODY, "Cost-Ratio=1", "unknown_option", "\\'cost_ratio\\'");
    REFUSED(BODY, "cost=1", "unknown_option", "\\'cost_ratio\\'");
    REFUSED(BODY, "treshold=1", "unknown_option", "\\'threshold\\'");
    REFUSED(BODY, "pos_label=1", "unknown_option", "\\'positive\\'");
    REFUSED(BODY, "y_true=a", "unknown_option", "\\'labels\\'");
    REFUSED(BODY, "group=sex", "unknown_option", "\\'groups\\'");
}

Test(options, a_repeat_must_agree)
{
    EXPECT(WITH("'cost_ratio':10,'classes':[0,1]"), "cost_ratio=1e1&cost_ratio=10.0&classes=0.0,1",
           "{'recommended.cost_ratio':10}");
    REFUSED(WITH("'cost_ratio':10"), "cost_ratio=2", "invalid_option", "cost_ratio is given twice");
    static const char *const clashes[] = {"seed=1&seed=2",           "top_k=1&top_k=2",
                                          "format=text&format=json", "missing=drop&missing=refuse",
                                          "positive=0&positive=1",   "max_points=all&max_points=9"};
    for (size_t i = 0; i < countof(clashes); i++)
        REFUSED(BODY, clashes[i], "invalid_option", "given twice");
}

Test(options, a_repeated_list_is_taken_as_its_items)
{
    const char *body = "y,p,q,r\na,.5,.3,.2\nb,.4,.3,.3\nc,.2,.2,.6\nb,.1,.8,.1\n";
    expect_same_reply(
        (exchange){.body = body, .query = "classes=a,b,c&scores=p,q,r&cost_ratio=1,1,5"},
        (exchange){.body = body,
                   .query = "classes=a&classes=b,c&scores=p&scores=q&scores=r&"
                            "cost_ratio=1&cost_ratio=1&cost_ratio=5"});
    REFUSED(BODY, "classes=0,1&classes=1,0", "invalid_option", "lists \\'1\\' twice");
    REFUSED(BODY, "cost_ratio=1&cost_ratio=2", "invalid_option", "one number");
    REFUSED(WITH("'classes':[1,0]"), "classes=0&classes=1", "invalid_option", "given twice");
}

Test(options, another_name_for_a_rate_is_answered_with_the_option_that_bounds_it)
{
    REFUSED(BODY, "min_specificity=0.9", "unknown_option", "max_fpr\\', which is 1 minus");
    REFUSED(BODY, "max_fnr=0.1", "unknown_option", "min_recall\\', which is 1 minus");
    REFUSED(BODY, "min_sensitivity=0.9", "unknown_option", "min_recall\\'.");
}

Test(options, json_values_may_be_boxed_quoted_or_null)
{
    EXPECT(WITH("'cost_ratio':[10],'objective':['MCC'],'beta':'2','threshold':null,'positive':[0]"),
           "",
           "{'recommended.cost_ratio':10,'recommended.objective':'mcc','metrics.threshold':0.5,'"
           "positive':0}");
    EXPECT(WITH("'bootstrap':10.0,'seed':18446744073709551615"), "", "{'confidence':0.95}");
    REFUSED(WITH("'beta':[1,2,3]"), "", "invalid_option", "beta");
    REFUSED(WITH("'classes':[]"), "", "invalid_option", "classes");
    REFUSED(WITH("'classes':[0,null]"), "", "invalid_option", "classes");
    REFUSED(WITH("'cost_ratio':true"), "", "invalid_option", "finite number");
}

Test(options, values_of_the_wrong_kind_or_range_are_refused)
{
    static const char *const queries[] = {"cost_ratio=",    "cost_ratio",
                                          "cost_ratio=ten", "cost_ratio=1 0",
                                          "cost_ratio=0",   "cost_ratio=1,",
                                          "threshold=nan",  "threshold=inf",
                                          "min_recall=80",  "min_recall=0,8",
                                          "confidence=95",  "bootstrap=-1",
                                          "bootstrap=2.5",  "seed=18446744073709551616",
                                          "max_points=2",   "max_points=every",
                                          "positive=",      "classes=0,1,1.0",
                                          "labels="};
    for (size_t i = 0; i < countof(queries); i++)
        EXPECT(BODY, queries[i], "{'status':400,'code':'invalid_option'}");
    REFUSED(BODY, "format=xml", "invalid_option",
            "json, text, html, svg, markdown, csv or prometheus, not \\'xml\\'");
}

Test(options, a_range_is_checked_before_the_body_is_read)
{
    REFUSED("{'labels':[", "cost_ratio=0", "invalid_option", "cost_ratio must be above 0");
    REFUSED("{'labels':[", "confidence=95", "invalid_option", "confidence must lie");
}

Test(options, a_plus_that_became_a_space_is_restored_in_numbers_and_refused_in_labels)
{
    EXPECT(BODY, "cost_ratio=1e 3&threshold= 0.25",
           "{'recommended.cost_ratio':1000,'metrics.threshold':0.25}");
    const char *grades = "{'labels':['A+','A'],'scores':[0.9,0.4]}";
    REFUSED(grades, "positive=A ", "invalid_option", "%2B");
    EXPECT(grades, "positive=A+", "{'auroc':1}");
}

Test(options, none_switches_off_a_column_that_has_its_usual_name)
{
    const char *body = "y,score,pred,weights,groups\n1,0.9,0.7,2,a\n0,0.4,0.1,3,b\n";
    REFUSED(body, "", "invalid_value", "scores");
    EXPECT(body, "predictions=none&weights=none&groups=none",
           "{'metrics.threshold':0.5,'positives':1,'groups':'(absent)',"
           "'columns.ignored':['pred','weights','groups']}");
    EXPECT(WITH("'predictions':[0,0]"), "predictions=none", "{'metrics.tp':1}");
    EXPECT(WITH("'predictions':[0,0]"), "scores=none", "{'metrics.tp':0,'auroc':null}");
    EXPECT("y,none\n1,0.9\n0,0.4\n", "scores=None", "{'auroc':1}");
    EXPECT("y,none,mild\nnone,0.9,0.1\nmild,0.4,0.6\n", "scores=none,mild", "{'auroc':1}");
    REFUSED(body, "weights=none&weights=weights", "invalid_option", "given twice");
}

Test(options, a_comma_is_escaped_only_in_lists)
{
    EXPECT("{'labels':['a,b','c'],'scores':[0.9,0.4]}", "classes=c, a\\,b&positive=a,b",
           "{'auroc':1,'confusion_matrix.classes':['c','a,b']}");
}
