/* Rows whose labels come later. */
#include "tests/api/exchange.h"

#include <string.h>

#define SOME "y,score\nspam,0.9\n,0.8\nham,0.2\nNA,0.7\nham,0.6\n"

Test(unlabelled, missing_labels_are_kept_on_request)
{
    EXPECT(SOME, "missing=unlabelled&positive=spam",
           "{'rows':5,'rows_unlabelled':2,'positives':1,'negatives':2,'auroc':1,"
           "'metrics.alert_rate':0.8,'metrics.precision':0.5,'rows_dropped':'(absent)'}");
    EXPECT("{'y':[1,null,0],'score':[0.9,0.8,0.1],'missing':'unlabelled'}", "",
           "{'rows_unlabelled':1,'recommended.threshold':0.9}");
    EXPECT("[{'y':1,'score':0.9},{'score':0.8},{'y':0,'score':0.1}]", "missing=unlabelled&worst=5",
           "{'rows_unlabelled':1,'worst':'~\\'row\\':2'}");
    EXPECT("y,score\n1,0.9\n0,0.1\n", "missing=unlabelled", "{'rows_unlabelled':'(absent)'}");
    REFUSED(SOME, "positive=spam", "missing_value", "missing=unlabelled");
    REFUSED("y,score\n1,0.9\n0,\n", "missing=unlabelled", "missing_value", "score");
    REFUSED("{'y':[[1,null],[0,1]],'score':[[1,0],[0,1]]}", "missing=unlabelled", "missing_value",
            "rows of labels");
}

Test(unlabelled, a_batch_may_have_no_labels)
{
    static const char expected[] = "{'rows_unlabelled':4,'auroc':null,'metrics.alert_rate':0.25,"
                                   "'warnings.0.code':'no_labels','warnings.1':'(absent)'}";
    EXPECT("score\n0.9\n0.1\n0.2\n0.3\n", "labels=none", expected);
    EXPECT("y,score\n1,0.9\n1,0.1\n1,0.2\n1,0.3\n", "labels=none&positive=spam", expected);
    EXPECT("{'scores':[0.9,0.1,0.2,0.3]}", "missing=unlabelled", expected);
    EXPECT("pred\n1\n0\n0\n0\n", "labels=none&fields=default", "{'metrics.alert_rate':0.25}");
    EXPECT("score\n0.9\n0.1\n", "labels=none&at=threshold:0.5,recall:1",
           "{'points.0.alert_rate':0.5,'points.1':null}");
    EXPECT("{'scores':[[0.7,0.2,0.1]]}", "labels=none",
           "{'task':'multiclass','classes.2.label':2}");
    EXPECT("{'score':0.9}\n", "labels=none", "{'rows_unlabelled':1}");
    EXPECT("{'score':{'0':0.9,'1':0.1},'weights':{'1':3,'0':1}}", "labels=none",
           "{'metrics.alert_rate':0.25}");
    REFUSED("1,0.9\n0,0.1\n", "labels=none", "missing_column", "header");
    REFUSED("outcome,score\n1,0.9\n", "missing=unlabelled", "missing_column", "labels=none");
    REFUSED("score\n0.9\n", "", "missing_column", "labels");
    REFUSED("score\n0.9\n", "labels=outcome&missing=unlabelled", "missing_column", "outcome");
}

Test(unlabelled, rows_are_no_evidence_but_their_predictions_are_classes)
{
    EXPECT("y,pred\na,a\nb,b\n,c\n", "missing=unlabelled",
           "{'metrics.accuracy':1,'classes.2.label':'c'}");
    REFUSED("y,pred\na,a\nb,b\n,c\n", "missing=unlabelled&classes=a,b", "unknown_label", "c");
    EXPECT("y,score\nnull,0.9\nb,0.1\n,0.5\n", "missing=unlabelled&classes=b,null&positive=null",
           "{'rows_unlabelled':1,'positives':1}");
}

Test(unlabelled, people_see_them_and_no_errors_without_labels)
{
    char *text =
        send_request(&(exchange){.body = "score\n0.9\n0.1\n", .query = "labels=none&format=text"});
    cr_expect(strstr(text, "2 of 2") && strstr(text, "50") && !strstr(text, "alse"), "%s", text);
    free(text);
    text = send_request(&(exchange){
        .body = SOME, .query = "missing=unlabelled&positive=spam&format=svg&plot=histogram"});
    cr_expect(strstr(text, "1 unlabelled from 0.8"), "%s", text);
    free(text);
}

Test(unlabelled, a_comparison_skips_them)
{
    expect_reply((exchange){.body = "y,a,b\n1,.9,.1\n,.5,.5\n0,.1,.9\n",
                            .query = "scores=a,b&missing=unlabelled",
                            .comparing = true},
                 "{'models.0.rows':2,'models.0.rows_ignored':1,'models.1.auroc':0}");
}

Test(unlabelled, survives_every_failed_allocation)
{
    exchange request = {.body = SOME, .query = "missing=unlabelled&positive=spam&format=text"};
    char *expected = send_request(&request);
    for (size_t count = request.allocations; request.failing_allocation++ < count;) {
        char *reply = send_request(&request);
        cr_expect(strstr(reply, "overloaded") || !strcmp(reply, expected), "%s", reply);
        free(reply);
    }
    free(expected);
}

Test(unlabelled, the_worst_rows_of_multilabel_are_judged_by_their_known_labels)
{
    /* -log(0.2), then the mean of -log(0.3) and -log(0.6). */
    EXPECT("{'labels':[[1,0],[-100,1],[1,1]],'scores':[[0.9,0.1],[0.01,0.2],[0.3,0.6]]}", "worst=2",
           "{'worst.0.row':1,'worst.0.class':1,'worst.0.label':1,'worst.0.score':0.2,"
           "'worst.0.log_loss':1.6094379124341003,'worst.1.row':2,'worst.1.log_loss':0."
           "8573992140459634}");
    /* The first class has one pair, out of order. The second's positive in row 1 is in order. */
    EXPECT("{'labels':[[0,0],[null,1],[1,1]],'scores':[[5,1],[9,2],[3,6]]}",
           "worst=3&missing=drop&transform=none",
           "{'worst.0.row':0,'worst.0.misranked':0.5,'worst.1.row':2,'worst.1.misranked':0.5,"
           "'worst.2.row':1,'worst.2.misranked':0,'worst.2.class':1}");
}
