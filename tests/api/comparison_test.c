/* Comparisons of any task, and the options `baseline` and `worst`. */
#include "tests/api/exchange.h"

#define COMPARED(body_, query_, expected)                                                          \
    expect_reply((exchange){.body = (body_), .query = (query_), .comparing = true}, expected)

#define THREE "label,a,b,c\n0,.1,.2,.3\n0,.6,.4,.9\n1,.4,.5,.2\n1,.9,.8,.7\n"
#define MIXED                                                                                      \
    "{'labels':[0,1,2,-100,2],'scores':{'net':[[0.8,0.1,0.1],[0.2,0.7,0.1],[0.5,0.2,0.3],[1,0,0]," \
    "[0.1,0.1,0.8]]},'predictions':{'rule':[1,1,1,7,1]},'ids':['a','b','c','d','e']}"

Test(comparison, predictions_alone_have_mcnemars_test)
{
    /* Only new is right in five rows and only old in one: twice 7 / 64. */
    COMPARED("{'labels':[0,1,2,0,1,2,0,1,2,0,1,2],'predictions':{'old':[0,1,2,0,1,1,0,2,1,1,0,2],"
             "'new':[0,1,2,0,1,2,0,1,2,0,1,0]}}",
             nullptr,
             "{'pairs.0.mcnemar_p_value':0.21875,'pairs.0.accuracy_difference':-0.3333333333333333,"
             "'pairs.0.p_value':null,'pairs.0.warnings':[],'models.1.name':'new'}");
    COMPARED("label,score,a,b\ncat,x,cat,cat\ndog,,fox,dog\ndog,x,dog,dog\n", "predictions=a,b",
             "{'models.1.confusion_matrix.classes':['cat','dog','fox'],"
             "'models.0.confusion_matrix.counts.1':[0,1,1]}");
}

Test(comparison, a_model_of_many_classes_is_a_column_of_lists)
{
    COMPARED("label,a,b\n0,'[0.8,0.1,0.1]','[0.1,0.8,0.1]'\n1,'[0.2,0.7,0.1]','[0.7,0.2,0.1]'\n"
             "2,'[0.1,0.2,0.7]','[0.1,0.2,0.7]'\n",
             "scores=a,b",
             "{'models.0.auroc':1,'models.1.metrics.accuracy':0.3333333333333333,"
             "'pairs.0.mcnemar_p_value':0.5,'pairs.0.interval':null}");
    COMPARED("{'labels':[0,1],'scores':{'a':[[0.8,0.2],[0.3,0.7]],'b':[0.1,0.2]}}", nullptr,
             "{'code':'shape_mismatch','detail':'~one form'}");
}

Test(comparison, a_multilabel_row_is_right_if_all_its_labels_are)
{
    COMPARED("{'labels':[[1,1],[0,1],[0,0]],'scores':{'a':[[0.9,0.9],[0.1,0.9],[0.1,0.1]],"
             "'b':[[0.9,0.4],[0.6,0.9],[0.1,0.6]]}}",
             nullptr, "{'models.0.task':'multilabel','pairs.0.mcnemar_p_value':0.25}");
}

Test(comparison, scores_meet_predictions)
{
    COMPARED(MIXED, "worst=1",
             "{'models.0.name':'net','models.1.rows':4,'models.1.auroc':null,'models.1.worst':[],"
             "'models.0.worst.0.id':'c','pairs.0.accuracy_difference':0.5}");
}

Test(comparison, options_for_scores_pass_over_a_model_that_has_none)
{
    COMPARED(
        "label,a,b\n0,.9,0\n0,.6,1\n1,.7,1\n1,.2,1\n",
        "scores=a&predictions=b&direction=lower&at=recall:1&review_cost=0.1&test=points.fpr",
        "{'models.0.points.0.fp':1,'models.1.metrics.fp':1,'pairs.0.tests.0.difference':null}");
}

Test(comparison, one_name_in_both_roles_is_one_model)
{
    COMPARED("{'labels':[0,1,1],'scores':{'a':[0.1,0.2,0.9],'b':[0.3,0.2,0.9]},"
             "'predictions':{'a':[0,1,1]}}",
             nullptr, "{'models.0.metrics.accuracy':1,'models.1.auroc':0.5,'models.2':'(absent)'}");
    COMPARED("label,a,b,prediction\n0,.1,.2,x\n1,.9,.8,\n", "scores=a,b",
             "{'models.2':'(absent)','models.0.columns.ignored':['prediction']}");
}

Test(comparison, every_model_loses_a_row_whose_labels_are_unknown)
{
    COMPARED("{'labels':[[1,0],[null,0],[0,1],[0,1]],'weights':[1,50,2,4],"
             "'predictions':{'a':[0,0,1,0],'b':[1,1,1,1]}}",
             "missing=drop",
             "{'models.1.rows_dropped':1,'models.0.confusion_matrix.counts':[[1,0],[4,2]],"
             "'models.1.confusion_matrix.counts':[[0,1],[0,6]]}");
}

Test(comparison, models_may_predict_sets_of_names)
{
    COMPARED("{'labels':[['x'],['x','y'],[]],'predictions':{'a':[['x'],['y','x'],['z']],"
             "'b':[['y'],['x'],[]]}}",
             "task=multilabel",
             "{'models.1.classes.2.label':'z','pairs.0.accuracy_difference':0.3333333333333333}");
}

Test(comparison, tests_each_point)
{
    COMPARED(THREE, "scores=a,c&at=fpr:0,recall:1&test=points.recall",
             "{'pairs.0.tests.0.field':'points.0.recall','pairs.0.tests.0.difference':0.5,"
             "'pairs.0.tests.1.difference':0,'pairs.0.tests.2':'(absent)'}");
}

Test(comparison, no_pair_passes_a_gate_by_accident)
{
    COMPARED("label,a,b\n0,10,20\n0,60,30\n1,40,50\n1,90,80\n",
             "scores=a,b&require=pairs.accuracy_difference<=1",
             "{'passed':false,'checks.0.reason':'threshold_fitted'}");
    COMPARED(THREE, "scores=b,a&require=pairs.auroc_difference>0&assurance=0.95",
             "{'code':'invalid_option','detail':'~no confidence limit'}");
}

Test(comparison, each_binary_model_has_its_threshold)
{
    COMPARED(THREE, "scores=a,b&threshold=0.3,0.45",
             "{'models.0.metrics.fp':1,'models.0.metrics.fn':0,'models.1.metrics.threshold':0.45,"
             "'pairs.0.accuracy_difference':-0.25}");
    COMPARED(THREE, "scores=a,b,c&threshold=0.3,0.45",
             "{'code':'invalid_option','detail':'~one for each model'}");
}

Test(comparison, a_baseline_is_in_every_pair)
{
    COMPARED(THREE, "scores=a,b,c&baseline=b",
             "{'pairs.0.a':'a','pairs.0.b':'b','pairs.0.auroc_difference':-0.25,'pairs.1.a':'c',"
             "'pairs.1.b':'b','pairs.2':'(absent)'}");
    COMPARED(THREE, "scores=a,b&baseline=c", "{'code':'invalid_option','detail':'~no model'}");
    REFUSED(THREE, "scores=a&baseline=a", "invalid_option", "only to a comparison");
}

Test(comparison, leaks_nothing_when_memory_runs_out)
{
    exchange request = {.body = MIXED, .query = "worst=2", .comparing = true};
    free(send_request(&request));
    for (size_t count = request.allocations; request.failing_allocation < count;) {
        request.failing_allocation++;
        free(send_request(&request));
    }
}

Test(worst, lists_the_highest_losses)
{
    EXPECT("id,label,score\n007,1,0.9\n8.0,0,0.75\n,1,0.5\n'x,''y',0,0.9\n", "worst=9",
           "{'worst.0.id':'~x,','worst.0.row':3,'worst.0.label':0,'worst.0.score':0.9,"
           "'worst.1.id':8,'worst.1.log_loss':1.3862943611198906,'worst.2.id':null,"
           "'worst.3.id':'007','worst.4':'(absent)'}");
    EXPECT("{'ids':['a','b'],'labels':[0,1],'scores':[-3,-50],'worst':1}", "transform=sigmoid",
           "{'worst.0.id':'b','worst.0.log_loss':50}");
    EXPECT("{'labels':[0,1,2],'scores':[[0.5,0.4,0.1],[0.7,0.25,0.05],[0,0,1]]}", "worst=1",
           "{'worst.0.row':1,'worst.0.label':1,'worst.0.prediction':0,'worst.0.score':0.25}");
    EXPECT("{'labels':[[1,1],[0,1]],'scores':[[0.5,0.25],[0.2,0.9]]}", "worst=1",
           "{'worst.0.class':1,'worst.0.score':0.25,'worst.0.log_loss':1.0397207708399179}");
}

Test(worst, takes_other_scores_by_their_ranks)
{
    /* The positive at 20 is below both negatives; each negative is above one of three positives. */
    EXPECT("label,score\n1,90\n0,60\n1,20\n0,70\n1,80\n", "worst=2",
           "{'worst.0.row':2,'worst.0.misranked':1,'worst.0.log_loss':null,'worst.1.row':3,"
           "'worst.1.misranked':0.3333333333333333}");
}

Test(worst, numbers_rows_as_they_were_sent)
{
    EXPECT("label,score,site,w\n1,,a,1\n-100,0.1,a,1\n1,0.01,b,1\n1,0.02,a,0\n0,0.3,a,1\n1,,a,1\n"
           "1,0.2,a,1\n",
           "worst=2&missing=drop&groups=site&where=site:a&weights=w",
           "{'worst.0.row':6,'worst.1.row':4}");
    REFUSED("label,prediction\n1,1\n0,1\n", "worst=2", "invalid_option", "needs scores");
}

Test(worst, ids_are_not_read_for_nothing)
{
    EXPECT("id,label,score\n\xff,1,0.9\nb,0,0.2\n", nullptr, "{'columns.ignored':['id']}");
    EXPECT("key,label,p\na,1,0.9\nb,0,0.2\n", "ids=key&scores=*", "{'columns.scores':['p']}");
    EXPECT("label,en,id\nen,0.9,0.1\nid,0.2,0.8\n", "scores=*&worst=1",
           "{'columns.scores':['en','id']}");
    EXPECT("{'ids':[[7,8],[9]],'labels':[0,1],'scores':[0.1,0.2]}", nullptr,
           "{'columns.ignored':['ids']}");
    REFUSED("key,label,score\na,1,0.9\n", "ids=kee", "missing_column", "kee");
    REFUSED("id,label,score\n\xff,1,0.9\n", "worst=1", "invalid_value", "UTF-8");
}
