/* Groups, intervals and comparisons in the JSON report. */
#include "tests/api/exchange.h"

#define SLICED                                                                                     \
    "{'labels':[1,0,1,0,0],'scores':[0.9,0.6,0.3,0.1,0.2],'groups':['b','b','a','a','c']}"
#define SIX "{'labels':[0,0,1,0,1,1],'scores':[0.1,0.6,0.4,0.3,0.2,0.9]}"
#define MODELS "y,old,new\n0,0.1,0.2\n0,0.6,0.6\n1,0.4,0.5\n0,0.3,0.1\n1,0.2,0.7\n1,0.9,0.8\n"

#define COMPARED(body_, query_, expected)                                                          \
    expect_reply((exchange){.body = (body_), .query = (query_), .comparing = true}, expected)

Test(report, each_group_has_its_own_cut_and_the_common_one)
{
    EXPECT(SLICED, "cost_ratio=10",
           "{'recommended.threshold':0.3,'groups.1.group':'b','groups.1.rows':2,"
           "'groups.1.recommended.threshold':0.9,'groups.1.at_recommended.threshold':0.3,"
           "'groups.1.at_recommended.fp':1,'groups.1.columns':'(absent)','groups.2.auroc':null,"
           "'groups.2.warnings':'~no_positives'}");
    EXPECT(SLICED, "min_recall=1&max_fpr=0", "{'groups.0.at_recommended':null}");
    EXPECT("{'labels':[0,1,2],'scores':[[1,0,0],[0,1,0],[0,0,1]],'groups':[7,7,8]}", "",
           "{'groups.0.at_recommended.1.tp':1,'groups.1.at_recommended.1.tn':1}");
}

Test(report, what_the_common_cut_leaves_undefined_is_explained)
{
    EXPECT(
        "y,score,groups\n1,0.9,a\n0,0.7,a\n1,0.6,b\n0,0.1,b\n", "cost_ratio=0.1",
        "{'groups.1.at_recommended.precision':null,"
        "'groups.1.warnings.0.code':'all_alike_at_recommended','groups.1.warnings.1':'(absent)'}");
    EXPECT("y,score,groups\n1,0.9,a\n0,0.2,a\n", "", "{'groups.0.warnings':[]}");
}

Test(report, two_models_sent_as_one_are_pointed_out)
{
    EXPECT(MODELS, "scores=old,new&task=binary",
           "{'auroc':0.8888888888888888,'warnings.0.code':'score_column_unused'}");
    EXPECT("y,a,b\n1,0.33,0.66\n0,0.9,0.1\n", "scores=a,b", "{'warnings':[]}");
}

Test(report, groups_that_differ_in_case_are_pointed_out)
{
    EXPECT("{'labels':[1,0],'scores':[1,0],'groups':['us','US']}", "",
           "{'groups.1.group':'us','warnings.0.code':'groups_differ_in_case'}");
}

/* Wilson's interval for 1 of 3 at 95%, from its formula. */
Test(report, intervals_have_the_paths_of_their_metrics)
{
    EXPECT(SIX, "confidence=0.95",
           "{'confidence':0.95,'intervals.metrics.recall.0':0.06149194472039621,"
           "'intervals.metrics.recall.1':0.7923403991979522,"
           "'intervals.classes.0.specificity.0':0.06149194472039621,'intervals.auroc_delong.1':1,"
           "'intervals.auprc':'(absent)','recommended.stability':'(absent)'}");
    EXPECT(SIX, "bootstrap=200",
           "{'intervals.auprc.1':1,'intervals.metrics.f1.0':0,'recommended.stability':'~[',"
           "'warnings':'~few_cases'}");
    EXPECT("{'labels':[0,1],'scores':[-1,2]}", "confidence=0.9",
           "{'intervals.auroc':null,'intervals.metrics':'(absent)','intervals.classes.1.recall':'("
           "absent)'}");
}

/* 0.9^28 > 0.05 > 0.9^29 */
Test(report, assurance_says_how_many_cases_it_takes)
{
    EXPECT(SIX, "min_recall=0.9&assurance=0.95",
           "{'recommended':null,'cases_needed':{'positives':29,'negatives':0},"
           "'warnings':'~at least 29 positives.'}");
    EXPECT(SIX, "max_fpr=0.1&assurance=0.95", "{'warnings':'~at least 29 negatives.'}");
    EXPECT(SIX, "min_recall=0.9&max_fpr=0.1&assurance=0.9",
           "{'warnings':'~29 positives and 29 negatives.'}");
}

Test(report, a_comparison_has_each_report_and_each_pair)
{
    COMPARED(MODELS, "scores=old,new",
             "{'confidence':0.95,'models.0.name':'old','models.0.auroc':0.6666666666666666,"
             "'models.1.auroc':0.8888888888888888,'pairs.0.a':'old','pairs.0.b':'new',"
             "'pairs.0.auroc_difference':-0.2222222222222222,'pairs.0.cost_difference':1,"
             "'pairs.0.mcnemar_p_value':0.5,'pairs.0.warnings':[],'pairs.1':'(absent)'}");
    COMPARED(
        "{'labels':['x','y','x'],'scores':{'a':[3,1,2],'b':[1,2,3],'c':[3,1,2]},'groups':[1,1,2]}",
        "positive=x",
        "{'pairs.1.b':'c','pairs.1.auroc_difference':0,'pairs.0.mcnemar_p_value':null,"
        "'pairs.0.warnings':'~no_mcnemar','models.1.groups.0.auroc':0}");
}

Test(report, a_comparison_needs_named_binary_models)
{
    COMPARED(MODELS, "scores=old", "{'code':'missing_column','detail':'~two or more'}");
    COMPARED("{'labels':[0,1],'scores':[[1,0],[0,1]]}", "", "{'status':422}");
    COMPARED(MODELS, "scores=old,new&task=multiclass", "{'code':'invalid_option'}");
    COMPARED("y,a,b\nx,1,1\ny,1,1\n", "scores=a,b", "{'code':'ambiguous_labels'}");
    COMPARED("y,z,a,b\n1,1,1,1\n0,1,1,1\n", "labels=y,z&scores=a,b", "{'code':'shape_mismatch'}");
}

static void expect_limit(exchange request, limit which, uint64_t enough, uint64_t too_little)
{
    limits bounds = limits_default();
    request.limits = &bounds;
    bounds.most[which] = enough;
    expect_reply(request, "{'code':'(absent)'}");
    bounds.most[which] = too_little;
    expect_reply(request, "{'status':413,'detail':'~--max-'}");
}

Test(report, work_past_a_limit_is_refused)
{
    expect_limit((exchange){.body = SIX, .query = "bootstrap=10"}, LIMIT_resamples, 10, 9);
    expect_limit((exchange){.body = SIX, .query = "bootstrap=10"}, LIMIT_resampled_scores, 700,
                 699);
    expect_limit(
        (exchange){.body = MODELS, .query = "scores=old,new&bootstrap=10", .comparing = true},
        LIMIT_resampled_scores, 1400, 1399);
    expect_limit((exchange){.body = MODELS, .query = "scores=old,new", .comparing = true},
                 LIMIT_models, 2, 1);
    expect_limit((exchange){.body = SLICED}, LIMIT_groups, 3, 2);
    expect_limit((exchange){.body = SLICED}, LIMIT_report_values, 2000, 500);
    expect_limit((exchange){.body = "{'labels':[1,2],'predictions':[3,4]}"}, LIMIT_classes, 4, 3);
    expect_limit((exchange){.body = "{'labels':[0],'scores':[[1,0,0,0]]}"}, LIMIT_classes, 4, 3);
    EXPECT(SIX, "bootstrap=1e12", "{'status':413,'detail':'~--max-resamples'}");
}
