/* The option `require`. */
#include "tests/api/exchange.h"

#include <string.h>

#define ROWS "'labels':[1,1,0,1,0,0,1,0,0,0],'scores':[0.95,0.85,0.8,0.7,0.55,0.45,0.4,0.3,0.2,0.1]"
#define SITES "{" ROWS ",'groups':['a','b','a','b','a','b','a','b','a','b']}"
#define MODELS                                                                                     \
    "{'labels':[0,0,1,0,1,1],'scores':{'old':[0.1,0.6,0.4,0.3,0.2,0.9],'new':[0.2,0.6,0.5,0.1,0."  \
    "7,0.8]}}"
#define COMPARED(query_, expected)                                                                 \
    expect_reply((exchange){.body = MODELS, .query = (query_), .comparing = true}, expected)

Test(gate, gives_each_check_and_the_verdict)
{
    EXPECT("{" ROWS "}", "require=auroc>=0.8,metrics.recall>=0.9&fields=rows",
           "{'passed':false,'auroc':'(absent)','checks.0':{'field':'auroc','operator':'>=','bound':"
           "0.8,"
           "'value':0.8333333333333334,'passed':true,'reason':null},'checks.1.value':0.75,'checks."
           "1.passed':false}");
    EXPECT("{" ROWS ",'require':['metrics.recall >= 0.75','metrics.fp<=2','rows>9']}", nullptr,
           "{'passed':true}");
    EXPECT("{" ROWS "}", "require=metrics.recall>0.75", "{'passed':false}");
    EXPECT("{" ROWS "}", "require=metrics.fp<2", "{'passed':false}");
    EXPECT("{" ROWS "}", nullptr, "{'passed':'(absent)','checks':'(absent)'}");
}

Test(gate, holds_for_every_entry_of_a_list)
{
    /* Group a ranks 4 of its 6 pairs rightly, and b all. */
    EXPECT(SITES, "require=groups.auroc>=0.8",
           "{'passed':false,'checks.0.failed':['a'],'checks.0.value':0.6666666666666666}");
    EXPECT(SITES, "require=groups.auroc<=1",
           "{'passed':true,'checks.0.failed':'(absent)','checks.0.value':1}");
    EXPECT(SITES, "require=groups.classes.recall>0.4", "{'checks.0.failed':['a.0']}");
    EXPECT(SITES, "require=group_summary.gap.auroc<=0.34&fields=rows", "{'passed':true}");
}

Test(gate, never_passes_by_accident)
{
    EXPECT("{'labels':[0,0],'scores':[0.1,0.2]}", "require=auroc<=1",
           "{'passed':false,'checks.0.reason':'undefined'}");
    EXPECT("{'labels':[0,0,1,0],'scores':[0.1,0.2,0.9,0.3],'groups':[1,1,2,2]}",
           "require=groups.auroc>=0",
           "{'passed':false,'checks.0.value':null,'checks.0.failed':['1']}");
    EXPECT("{'labels':[0,1],'predictions':[0,1]}", "require=recommended.cost<=9",
           "{'passed':false}");
    const char *ranks = "{'labels':[0,0,1,1],'scores':[300,400,600,700]}";
    EXPECT(ranks, "require=metrics.recall>=0.5,classes.f1>=0.5,auroc>=1&fields=rows",
           "{'checks.0.reason':'threshold_fitted','checks.1.passed':false,'checks.2.passed':true}");
    EXPECT(ranks, "require=metrics.recall>=0.5&threshold=500", "{'passed':true}");
}

Test(gate, under_assurance_bounds_the_one_sided_limit)
{
    /* Wilson's limits for 90 of 100 and 5 of 100, at z = 1.6448536269514722. */
    const char *counted = "{'labels':[1,1,0,0],'scores':[0.9,0.1,0.9,0.1],'counts':[90,10,5,95]}";
    EXPECT(counted,
           "require=metrics.recall>=0.85,metrics.fpr<=0.1,positives>=100&assurance=0.95&confidence="
           "0.5",
           "{'checks.0.value':0.9,'checks.0.limit':0.8396444903889079,'checks.0.passed':false,'"
           "checks.1.limit':0.09916108527905278,"
           "'checks.1.passed':true,'checks.2.passed':true,'confidence':0.5}");
    EXPECT(counted, "require=metrics.recall>=0.85", "{'passed':true}");
    EXPECT(counted, "require=metrics.f1>=0.8,metrics.f1>=0.91&assurance=0.95",
           "{'checks.0.passed':true,'checks.1.passed':false,'intervals':'(absent)'}");
    EXPECT("{'labels':[0,1],'scores':[0.1,0.9]}", "require=auroc>=0.1&assurance=0.9",
           "{'checks.0.reason':'no_confidence_limit'}");
    REFUSED(counted, "require=log_loss<=1&assurance=0.95", "invalid_option", "no confidence limit");
    EXPECT(counted, "require=intervals.metrics.recall>=0.85&confidence=0.9",
           "{'checks.0.value':0.8396444903889079,'passed':false}");
}

Test(gate, applies_to_each_model_but_the_baseline)
{
    COMPARED("require=auroc>=0.8",
             "{'passed':false,'checks.0.failed':['old'],'models.0.passed':'(absent)'}");
    COMPARED("require=auroc>=0.8&baseline=old", "{'passed':true}");
    COMPARED("require=change.auroc>=-0.01&baseline=old",
             "{'passed':true,'checks.0.value':0.2222222222222222}");
    COMPARED("require=change.auroc>=-0.01&baseline=new",
             "{'passed':false,'checks.0.failed':['old']}");
    COMPARED("require=pairs.p_value<0.05", "{'passed':false,'checks.0.failed':['old.new']}");
    COMPARED("require=change.auroc>=0", "{'status':400,'detail':'~baseline'}");
}

Test(gate, refuses_what_is_no_bound_on_a_number)
{
    REFUSED("not read", "require=auroc", "invalid_option", "put it in quotes");
    REFUSED("not read", "require=auroc>=nan", "invalid_option", "as in auroc>=0.9");
    REFUSED("not read", "require=aurok>=0.9", "invalid_option", "The nearest is");
    REFUSED("not read", "require=metrics>=0.9", "invalid_option", "not a number");
    REFUSED("not read", "require=checks.value>=0.9", "invalid_option", "not a number");
    REFUSED("{" ROWS "}", "require=groups.auroc>=0.9", "invalid_option", "groups");
}

Test(gate, leads_the_reports_for_people)
{
    static const char start[] =
        "FAILED: 1 of 2 requirements does not hold.\n"
        "  auroc >= 0.83333 holds: it is 0.833333.\n"
        "  groups.auroc >= 0.8 fails for \"a\": it is 0.6667.\n\nCall a row";
    char *text = send_request(&(exchange){
        .body = SITES, .query = "require=auroc>=0.83333,groups.auroc>=0.8&format=text"});
    cr_expect(strncmp(text, start, strlen(start)) == 0, "%s", text);
    free(text);
}
