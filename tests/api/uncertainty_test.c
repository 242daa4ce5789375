/* The role `clusters`, the option `test`, and the intervals of averages. */
#include "tests/api/exchange.h"

#include <stdlib.h>
#include <string.h>

/* Of 30 positives, only the new model finds 12, and only the old one 1. */
static const char MODELS[] = "{'labels':[1,1,1,0,0],'counts':[17,12,1,60,10],"
                             "'scores':{'old':[0.9,0.1,0.8,0.2,0.6],'new':[0.9,0.8,0.3,0.2,0.6]}}";
static const char CLASSES[] =
    "{'labels':['a','b','c'],'predictions':['a','b','c'],'counts':[40,40,40]}";

#define COMPARED(query_, expected)                                                                 \
    expect_reply((exchange){.body = MODELS, .query = (query_), .comparing = true}, expected)

/* Wilson's lower limit for n of n is n / (n + z^2). */
Test(uncertainty, a_cluster_is_one_case)
{
    const char *body = "label,score,patient\n1,0.9,ann\n1,0.8,ann\n1,0.7,bo\n1,0.6,bo\n0,0.1,cy\n";
    EXPECT(body, "confidence=0.95", "{'intervals.metrics.recall.0':0.5101091635454027}");
    EXPECT(body, "confidence=0.95&clusters=patient",
           "{'intervals.metrics.recall.0':0.34238022750665303,'columns.clusters':['patient']}");
    REFUSED(body, "clusters=patient&min_recall=0.5&assurance=0.9", "invalid_option",
            "under clusters");
}

Test(uncertainty, tests_name_the_better_model)
{
    COMPARED(
        "test=metrics.recall,metrics.fpr,metrics.recall",
        "{'pairs.0.tests.0.field':'metrics.recall','pairs.0.tests.0.p_value':0.00341796875,"
        "'pairs.0.tests.0.p_adjusted':0.0068359375,'pairs.0.tests.0.better':'new',"
        "'pairs.0.tests.1.p_value':1,'pairs.0.tests.1.better':null,'pairs.0.tests.2':'(absent)'}");
    COMPARED("test=recommended.cost,classes.f1&cost_ratio=5&fields=pairs.tests",
             "{'pairs.0.tests.0.difference':55,'pairs.0.tests.0.better':'new',"
             "'pairs.0.tests.2.field':'classes.1.f1','models':'(absent)'}");
    COMPARED("test=metrics.alert_rate", "{'pairs.0.tests.0.better':null}");
    COMPARED(nullptr, "{'pairs.0.tests':'(absent)'}");
}

Test(uncertainty, the_text_says_the_result)
{
    char *text = send_request(
        &(exchange){.body = MODELS, .query = "test=metrics.recall&format=text", .comparing = true});
    cr_expect(strstr(text, "new is better than old on metrics.recall: the difference is 0.3667"),
              "%s", text);
    free(text);
}

Test(uncertainty, what_cannot_be_tested_is_refused)
{
    COMPARED("test=auprcc", "{'code':'invalid_option','detail':'~nearest'}");
    COMPARED("test=metrics", "{'detail':'~cannot be tested'}");
    COMPARED("test=positives", "{'detail':'~cannot be tested'}");
    COMPARED("test=groups.auroc", "{'detail':'~cannot be tested'}");
    COMPARED("test=recommended.holdout_cost", "{'detail':'~cannot be tested'}");
    COMPARED("test=auroc_ovo", "{'detail':'~needs a multiclass task'}");
    REFUSED(CLASSES, "test=auprc", "invalid_option", "only to a comparison");
}

Test(uncertainty, resampled_tests_count_against_the_limit)
{
    limits few = limits_default();
    few.most[LIMIT_resampled_scores] = 10000;
    exchange request = {MODELS, "test=auprc", true, .limits = &few};
    expect_reply(request, "{'detail':'~max-resampled-scores'}");
    request.query = "test=auroc";
    expect_reply(request, "{'pairs.0.tests.0.field':'auroc'}");
}

Test(uncertainty, no_failed_allocation_leaks)
{
    exchange request = {MODELS, "test=auprc,classes.f1,metrics.recall&bootstrap=2&fields=pairs",
                        .comparing = true};
    free(send_request(&request));
    for (size_t count = request.allocations; count > 0; count--) {
        request.failing_allocation = count;
        expect_reply(request, "{'code':'overloaded'}");
    }
}

Test(uncertainty, averages_get_intervals_with_the_bootstrap)
{
    EXPECT(CLASSES, "bootstrap=20",
           "{'intervals.averages.macro.f1.0':0.9689808335812965,'intervals.auroc':null}");
    EXPECT(CLASSES, "confidence=0.9", "{'intervals.averages':'(absent)'}");
    EXPECT(CLASSES, "require=averages.macro.f1>=0.98&assurance=0.95", "{'passed':false}");
    const char *binary = "{'labels':[0,1],'predictions':[0,1],'counts':[60,60]}";
    EXPECT(binary, "bootstrap=20", "{'intervals.averages':'(absent)'}");
    EXPECT(binary, "bootstrap=20&fields=intervals.averages.micro.f1",
           "{'intervals.averages.micro.f1.0':0.9689808335812965}");
}
