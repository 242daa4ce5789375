/* Inputs with two readings. Each rule has the input that calls for it, and ordinary inputs that
 * look like that one. */
#include "tests/api/exchange.h"

#include <stdcountof.h>
#include <stdio.h>
#include <stdlib.h>

#define PREDICTED(labels, predictions) "{'labels':[" labels "],'predictions':[" predictions "]}"
/* A perfect model if its three labels are in the order of the columns. */
#define DIAGONAL(labels)                                                                           \
    "{'labels':[" labels "],'scores':[[0.5,0.3,0.2],[0.1,0.8,0.1],[0.2,0.2,0.6]]}"

/* ---- Padding and void labels ---------------------------------------------------------------- */

Test(ignore_label, padding_is_no_case)
{
    EXPECT(PREDICTED("0,1,2,1,-100,-100", "0,1,2,0,7,-100"), "",
           "{'rows':4,'metrics.accuracy':0.75,'confusion_matrix.classes':[0,1,2]}");
    EXPECT("label,score\n-100.0,0.99\n1,0.9\n0,0.1\n", "", "{'task':'binary','rows':2,'auroc':1}");
    EXPECT(DIAGONAL("0,1,-100"), "", "{'confusion_matrix.classes':[0,1,2],'metrics.accuracy':1}");
    EXPECT(DIAGONAL("-100,'b','c'"), "classes=a,b,c", "{'rows':2,'metrics.accuracy':1}");
    EXPECT("{'labels':[[1,1],[-100,-100],[0,0]],'scores':[[1,1],[1,1],[0,0]]}", "",
           "{'task':'multilabel','rows':2,'auroc':1}");
    EXPECT("{'labels':[0,1,-100],'scores':[[1,0],[0,1],[-9,9]]}", "", "{'auroc':1}");
    REFUSED(PREDICTED("-100", "0"), "", "no_rows", "ignore_label=none");
}

Test(ignore_label, every_column_loses_the_same_rows)
{
    EXPECT("y,score,weights,counts,groups\n-100,1,9,9,gone\n1,0.9,2,1,a\n-100,0,9,9,a\n"
           "0,0.7,1,3,a\n0,0.1,5,1,b\n",
           "",
           "{'metrics.tp':2,'metrics.fp':3,'metrics.tn':5,'groups.0.rows':2,'groups.1.group':'b',"
           "'groups.2':'(absent)'}");
    expect_reply((exchange){.body = "{'labels':[1,-100,0],'scores':{'a':[1,0,0],'b':[0,1,1]}}",
                            .comparing = true},
                 "{'models.0.auroc':1,'models.1.auroc':0}");
}

Test(ignore_label, names_other_labels_or_none)
{
    const char *body = PREDICTED("0,1,2,255,-100", "0,1,2,0,0");
    EXPECT(body, "ignore_label=255,-100", "{'rows':3,'metrics.accuracy':1}");
    EXPECT(body, "ignore_label=none", "{'rows':5,'confusion_matrix.classes':[-100,0,1,2,255]}");
    REFUSED(body, "ignore_label=255", "ambiguous_labels", "ignore_label=-100");
    /* Predicting the ignored class for a case is still an error. */
    EXPECT(PREDICTED("'O','PER','LOC'", "'PER','O','LOC'"), "ignore_label=O",
           "{'rows':2,'metrics.accuracy':0.5}");
    EXPECT(DIAGONAL("0,1,2"), "ignore_label=0", "{'metrics.accuracy':1,'classes.0.support':0}");
}

Test(ignore_label, minus_one_hundred_may_be_a_class)
{
    const char *signals = PREDICTED("-100,0,100", "-100,0,100");
    REFUSED(signals, "", "ambiguous_labels", "ignore_label=none");
    REFUSED(DIAGONAL("-100,-50,0"), "", "ambiguous_labels", "grade");
    REFUSED(PREDICTED("-100,0,1", "0,-100,1"), "", "ambiguous_labels", "also predicted");
    EXPECT(signals, "ignore_label=none", "{'rows':3}");
    EXPECT(signals, "ignore_label=-100", "{'rows':2}");
    EXPECT(signals, "classes=-100,0,100", "{'rows':3}");
    EXPECT("y,score\n-100,1\n0,0\n", "positive=-100", "{'auroc':1}");
    EXPECT(PREDICTED("-100,0,7,100", "0,0,7,100"), "", "{'rows':3}");
}

Test(void_label, is_refused_where_it_would_be_a_class)
{
    static const char *const bodies[] = {
        DIAGONAL("0,2,255"),
        DIAGONAL("1,3,99"),
        DIAGONAL("-1,0,2"),
        PREDICTED("0,1,2,255", "0,1,2,0"),
        PREDICTED("0,15,255", "0,15,15"),
        PREDICTED("1,2,3,50", "1,2,3,3"),
        PREDICTED("-99,0,1", "0,0,1"),
        PREDICTED("-1,0,1,2", "0,0,1,2"),
        "y,score\n0,0.1\n1,0.9\n255,0.5\n",
        "{'labels':[0,1,255],'scores':[[1,0],[0,1],[0,1]]}",
    };
    for (size_t i = 0; i < countof(bodies); i++)
        REFUSED(bodies[i], "", "ambiguous_labels", "stands apart");
    EXPECT(DIAGONAL("0,1,255"), "ignore_label=255", "{'rows':2,'classes.2.label':2}");
    EXPECT(DIAGONAL("0,1,255"), "ignore_label=none", "{'rows':3,'classes.2.label':255}");
    EXPECT(DIAGONAL("0,1,255"), "classes=0,1,255", "{'rows':3}");
}

Test(void_label, is_not_seen_in_real_classes)
{
    static const char *const bodies[] = {
        DIAGONAL("-1,0,1"),
        DIAGONAL("1,10,100"),
        DIAGONAL("0,128,255"),
        PREDICTED("-1,0,1", "0,0,1"),
        PREDICTED("0,255,255", "0,0,0"),
        PREDICTED("0,1,99", "0,1,99"),
        PREDICTED("1,2,5", "1,2,2"),
        PREDICTED("0,40,950", "0,40,40"),
        PREDICTED("200,301,999", "200,301,200"),
    };
    for (size_t i = 0; i < countof(bodies); i++)
        EXPECT(bodies[i], "", "{'rows':3}");
    EXPECT("y,p_0,p_1,p_99\n0,1,0,0\n1,0,1,0\n99,0,0,1\n", "scores=p_0,p_1,p_99", "{'auroc':1}");
    EXPECT("y,score\n0,0.1\n1,0.2\n99,0.5\n", "task=binary&positive=99", "{'auroc':1}");
}

Test(soft_labels, are_named_as_the_cause)
{
    static const char *const bodies[] = {
        "{'labels':[0,0.17,0.67,1],'scores':[0.1,0.3,0.5,0.9]}",
        "{'labels':[0.1,0.9],'scores':[0.1,0.9]}",
        "{'labels':[0.2,0.5,1],'scores':[[1,0],[1,0],[0,1]]}",
        "{'labels':[[0.9,0.1],[0.1,0.9]],'scores':[[1,0],[0,1]]}",
        PREDICTED("0.2,0.7,1", "0,1,1"),
    };
    for (size_t i = 0; i < countof(bodies); i++)
        REFUSED(bodies[i], "", "invalid_value", "soft");
    EXPECT(DIAGONAL("0,0.5,1"), "", "{'auroc':1}");
    EXPECT(DIAGONAL("0.5,1,1.5"), "", "{'auroc':1}");
    EXPECT("{'labels':[0.1,0.9],'scores':[0.1,0.9]}", "positive=0.9", "{'auroc':1}");
}

/* ---- The order of the columns --------------------------------------------------------------- */

/* Row i has the label labels[i % count]. With chance `skill` its top score is in the column
 * columns[i % count], and otherwise in any column. */
typedef struct model {
    size_t rows, width, count;
    int labels[12], columns[12];
    double skill;
} model;

static void expect_of(model made, const char *query, const char *expected)
{
    unsigned short seed[3] = {1, 2, 3};
    char *body;
    size_t length;
    FILE *out = open_memstream(&body, &length);
    for (size_t row = 0; row < made.rows; row++) {
        size_t top = erand48(seed) < made.skill ? (size_t)made.columns[row % made.count]
                                                : (size_t)nrand48(seed) % made.width;
        fprintf(out, "{'label':'%d','score':[", made.labels[row % made.count]);
        for (size_t i = 0; i < made.width; i++)
            fprintf(out, "%g%s", i == top ? 0.6 : 0.4 / (double)(made.width - 1),
                    i + 1 < made.width ? "," : "]}\n");
    }
    fclose(out);
    EXPECT(body, query, expected);
    free(body);
}

#define ASKS_FOR_CLASSES(words) "{'code':'ambiguous_labels','detail':'~" words "'}"

Test(column_order, text_order_is_refused_and_never_picked)
{
    model digits = {30, 3, 3, {2, 10, 30}, {1, 0, 2}, 1};
    expect_of(digits, "", ASKS_FOR_CLASSES("as text: 10, 2 and 30"));
    expect_of(digits, "classes=10,2,30", "{'auroc':1}");
    expect_of(digits, "classes=2,10,30", "{'metrics.accuracy':0.3333333333333333}");

    /* A weak model, with the period of the labels dividing the number of rows. */
    model twelve = {12288,
                    12,
                    12,
                    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
                    {0, 1, 4, 5, 6, 7, 8, 9, 10, 11, 2, 3},
                    0.2};
    expect_of(twelve, "", ASKS_FOR_CLASSES("as text: 0, 1, 10, 11, 2"));
}

Test(column_order, classes_from_one_are_refused_when_the_last_is_absent)
{
    expect_of((model){4, 3, 2, {1, 2}, {0, 1}, 1}, "", ASKS_FOR_CLASSES("1 to 3 than 0 to 2"));
    expect_of((model){300, 4, 3, {1, 2, 3}, {0, 1, 2}, 0.4}, "", ASKS_FOR_CLASSES("1 to 4"));
    expect_of((model){40, 3, 2, {1, 2}, {0, 1}, 1}, "classes=1,2,3", "{'metrics.accuracy':1}");
}

Test(column_order, a_poor_model_is_still_judged)
{
    const char *judged = "{'task':'multiclass'}";
    expect_of((model){3000, 3, 3, {2, 10, 30}, {0, 1, 2}, 0}, "", judged);
    expect_of((model){3000, 3, 3, {2, 10, 30}, {2, 1, 0}, 1}, "", judged);
    /* It calls everything background, in a batch that has none. */
    expect_of((model){3000, 3, 4, {1, 1, 1, 2}, {0, 0, 0, 0}, 1}, "", "{'metrics.accuracy':0}");
    /* It misses every positive, or has them upside down. */
    expect_of((model){3000, 2, 1, {1}, {0}, 1}, "", "{'metrics.recall':0}");
    expect_of((model){3000, 2, 2, {0, 1}, {1, 0}, 1}, "", "{'auroc':0}");
}

Test(column_order, class_zero_is_not_in_doubt_once_the_rows_bear_it_out)
{
    char *reply =
        send_request(&(exchange){.body = "y,p0,p1,p2,counts\n1,0.1,0.8,0.1,20\n2,0.1,0.1,0.8,20\n",
                                 .query = "scores=p0,p1,p2"});
    cr_expect(strstr(reply, "auroc") && !strstr(reply, "class_zero_assumed"), "%s", reply);
    free(reply);
}

/* ---- Confidence ----------------------------------------------------------------------------- */

#define CONFIDENT "y,pred,score\nyes,yes,0.75\nyes,no,0.625\nno,no,0.875\nno,yes,0.5\n"

Test(confidence, in_the_prediction_is_not_the_score_of_the_positive)
{
    REFUSED(CONFIDENT, "", "transform_needed", "transform=confidence");
    EXPECT(CONFIDENT, "transform=confidence",
           "{'auroc':0.75,'curves.pr.threshold.0':0.75,'brier':0.1796875}");
    EXPECT(CONFIDENT, "transform=confidence&positive=no",
           "{'auroc':0.75,'curves.pr.threshold.0':0.875}");
    EXPECT(CONFIDENT, "transform=none", "{'auroc':0.5}");
    REFUSED("y,pred,score\n1,1,1\n0,0,1\n", "", "transform_needed", "confidence");
}

Test(confidence, is_not_seen_where_a_cut_gives_the_predictions)
{
    EXPECT("y,pred,score\n1,1,0.9\n1,0,0.7\n0,0,0.6\n", "", "{'auroc':1}");
    EXPECT("y,pred,score\n1,1,0.9\n1,1,0.7\n0,0,0.7\n0,0,0.6\n", "", "{'auroc':0.875}");
    EXPECT("y,pred,score\n1,1,0.9\n0,1,0.6\n", "", "{'auroc':1}");
    EXPECT("y,pred,score\n1,0,0.9\n0,1,0.6\n0,0,0.4\n", "", "{'auroc':1}");
    EXPECT("y,pred,score\n1,0,700\n0,1,600\n", "", "{'auroc':1}");
}

Test(confidence, needs_two_classes_and_predictions)
{
    const char *query = "transform=confidence";
    REFUSED("y,score\n1,0.9\n0,0.6\n", query, "invalid_option", "a prediction");
    REFUSED("y,pred,score\n1,1,90\n0,0,60\n", query, "invalid_value", "[0, 1]");
    REFUSED("y,pred,score\n1,1,0.9\n0,0,0.6\n2,2,0.7\n", "", "ambiguous_labels", "scores=none");
    REFUSED("y,pred,score\n1,1,0.9\n0,0,0.6\n2,2,0.7\n",
            "transform=confidence&task=binary&positive=1", "invalid_option", "two classes");
    expect_reply((exchange){.body = "{'labels':[1,0],'scores':{'a':[1,1],'b':[1,1]}}",
                            .query = query,
                            .comparing = true},
                 "{'code':'invalid_option','detail':'~a prediction'}");
}

/* ---- Rival models --------------------------------------------------------------------------- */

#define MODELS(first, second) "y,new,old,older\n" first ",0.9,0.4,0.5\n" second ",0.2,0.6,0.5\n"

Test(rival_models, are_not_classes)
{
    REFUSED(MODELS("1", "0"), "scores=new,old", "transform_needed", "compare");
    REFUSED(MODELS("1", "0"), "scores=new,old,older", "transform_needed", "compare");
    REFUSED(MODELS("1", "1"), "scores=new,old", "transform_needed", "compare");
    REFUSED(MODELS("sick", "well"), "scores=new,old&positive=sick", "transform_needed", "compare");

    REFUSED("{'labels':[1,0],'scores':[[0.9,0.8],[0.1,0.3]],'counts':[10,10]}", "",
            "transform_needed", "compare");
}

Test(rival_models, are_not_seen_in_the_scores_of_classes)
{
    static const char *const insisting[] = {"scores=new,old&transform=none",
                                            "scores=new,old&task=binary",
                                            "scores=new,old&classes=0,1"};
    for (size_t i = 0; i < countof(insisting); i++)
        EXPECT(MODELS("1", "0"), insisting[i], "{'auroc':0,'warnings':'~score_column_unused'}");
    EXPECT("y,a,b,c\n0,0.67,0.17,0.17\n1,0.33,0.34,0.32\n", "scores=a,b,c",
           "{'metrics.accuracy':1}");
    /* A sigmoid for each class. */
    EXPECT("{'labels':[1,0],'scores':[[0.3,0.9],[0.8,0.4]],'counts':[10,10]}", "", "{'auroc':1}");
}
