/* Rows of scores and of labels: the task, and the class of each column. */
#include "tests/api/exchange.h"

#include <stdcountof.h>
#include <stdio.h>
#include <string.h>

/* A perfect model if its three labels are in the order of the columns. */
#define DIAGONAL(labels)                                                                           \
    "{'labels':[" labels "],'scores':[[0.5,0.3,0.2],[0.1,0.8,0.1],[0.2,0.2,0.6]]}"
#define TWO_COLUMNS(labels) "{'labels':[" labels "],'scores':[[0.8,0.2],[0.4,0.6]]}"
#define TABLE(header) "label," header "\ncat,0.5,0.3,0.2\ndog,0.1,0.8,0.1\nant,0.2,0.2,0.6\n"
#define LOGITS "{'labels':[0,1],'scores':[[5,3],[0,1]]}"
#define TAGGED "{'labels':[[1,1],[0,1],[0,0]],'scores':[[0.8,0.6],[0.3,0.4],[0.6,0.1]]}"
#define PERFECT "'metrics.accuracy':1,'auroc':1"

Test(columns, two_columns_are_binary_and_scored_by_the_positive_one)
{
    EXPECT("{'labels':[0,1,1],'scores':[[0.8,0.2],[0.4,0.6],[0.9,0.1]]}", "",
           "{'task':'binary','auroc':0.5}");
    EXPECT(TWO_COLUMNS("0,1"), "", "{'recommended.threshold':0.6," PERFECT "}");
    EXPECT(TWO_COLUMNS("0,1"), "positive=0", "{'recommended.threshold':0.8," PERFECT "}");
    EXPECT(TWO_COLUMNS("1,0"), "classes=1,0", "{'recommended.threshold':0.8," PERFECT "}");
    EXPECT(TWO_COLUMNS("'no','Yes'"), "", "{'positive':'Yes'," PERFECT "}");
    EXPECT(TWO_COLUMNS("1,1"), "", "{'metrics.tp':1,'warnings':'~class_zero_assumed'}");
    EXPECT(TWO_COLUMNS("-1,1"), "", "{" PERFECT "}");
    EXPECT(TWO_COLUMNS("true,true"), "", "{'positive':true,'metrics.tp':1,'metrics.fn':1}");
    EXPECT(TWO_COLUMNS("2,2"), "positive=4", "{'metrics.fp':1,'confusion_matrix.classes':[2,4]}");
    REFUSED(TWO_COLUMNS("'a','b'"), "positive=b", "ambiguous_labels", "classes");
}

Test(columns, two_columns_with_no_positive_class_give_both_curves)
{
    const char *both = "{'task':'multiclass','classes.0.curves.pr.threshold':[0.8,0.4],"
                       "'classes.1.curves.pr.threshold':[0.6,0.2]}";
    EXPECT(TWO_COLUMNS("1,2"), "", both);
    EXPECT(TWO_COLUMNS("0,1"), "task=multiclass", both);
    EXPECT(TWO_COLUMNS("'b','a'"), "classes=b,a", both);
}

Test(columns, rows_of_logits_need_a_transform)
{
    EXPECT(LOGITS, "", "{'status':422,'code':'transform_needed','row':0,'detail':'~softmax'}");
    EXPECT(LOGITS, "transform=none", "{'auroc':0}");
    /* 1 / (1 + e^-1) and 1 / (1 + e^2) */
    EXPECT(LOGITS, "transform=softmax",
           "{'auroc':1,'curves.pr.threshold.0':0.7310585786300049,'curves.pr.threshold.1':0."
           "11920292202211755}");
    EXPECT(LOGITS, "transform=sigmoid", "{'auroc':0,'curves.pr.threshold.1':0.7310585786300049}");
    EXPECT("{'labels':[0,1],'scores':[[1e308,-1e308],[-1e308,1e308]]}", "transform=softmax",
           "{'auroc':1}");
    EXPECT("{'labels':[0,1,2],'scores':[[1,0,0],[0,1,0],[0,0,2]]}", "",
           "{'code':'transform_needed','row':2}");
    EXPECT("{'labels':[0,1,0],'scores':[[1,0],[0,1],[-9,9]],'counts':[1,1,0]}", "",
           "{" PERFECT "}");
    EXPECT("{'labels':[[1,1],[0,0]],'scores':[[5,3],[0,1]]}", "",
           "{'task':'multilabel','auroc':1}");
}

Test(columns, numeric_labels_find_their_columns)
{
    EXPECT(DIAGONAL("0,1,2"), "", "{'task':'multiclass'," PERFECT ",'warnings':[]}");
    EXPECT(DIAGONAL("-3,2,10"), "", "{'confusion_matrix.classes':[-3,2,10]," PERFECT "}");
    EXPECT(DIAGONAL("1,2,3"), "", "{'confusion_matrix.classes':[1,2,3]," PERFECT "}");
    EXPECT(DIAGONAL("0,0,2"), "", "{'confusion_matrix.counts':[[1,1,0],[0,0,0],[0,0,1]]}");
    EXPECT(DIAGONAL("1,1,2"), "", "{'classes.0.support':0,'warnings':'~class_zero_assumed'}");
    EXPECT("y,0,1,2\n1,1,0,0\n2,0,1,0\n3,0,0,1\n", "scores=0,1,2", "{" PERFECT "}");
    REFUSED(DIAGONAL("3,3,7"), "", "ambiguous_labels", "classes");
    REFUSED("{'labels':[0,1,2],'scores':[[1,0],[1,0],[0,1]]}", "", "shape_mismatch", "3 classes");
}

Test(columns, text_labels_need_classes_or_named_columns)
{
    REFUSED(DIAGONAL("'x','y','z'"), "", "ambiguous_labels", "classes");
    REFUSED(TABLE("a,b,c"), "scores=a,b,c", "ambiguous_labels", "classes");
    EXPECT(DIAGONAL("'z','x','y'"), "classes=z,x,y", "{'classes.0.label':'z'," PERFECT "}");
    EXPECT(TABLE("a,b,c"), "scores=a,b,c&classes=cat,dog,ant", "{" PERFECT "}");
    REFUSED(DIAGONAL("'x','y','y'"), "classes=x,y", "shape_mismatch", "2 classes");
}

Test(columns, a_column_belongs_to_the_class_it_is_named_after)
{
    const char *in_order = "{'confusion_matrix.classes':['cat','dog','ant']," PERFECT "}";
    EXPECT(TABLE("cat,dog,ant"), "scores=cat,dog,ant", in_order);
    EXPECT(TABLE("CAT,Dog,ant"), "scores=CAT,Dog,ant", in_order);
    EXPECT(TABLE(".pred_cat,.pred_dog,.pred_ant"), "scores=.pred_cat,.pred_dog,.pred_ant",
           in_order);
    EXPECT(TABLE("cat,dog,ant"), "scores=dog,ant,cat&classes=cat,dog,ant", in_order);
    EXPECT("y,p_1,p_0\n1,0.9,0.1\n0,0.2,0.8\n", "scores=p_1,p_0", "{" PERFECT "}");
    EXPECT("y,col_0,col_1\n1,0.9,0.1\n0,0.2,0.8\n", "scores=col_0,col_1&classes=1,0",
           "{" PERFECT "}");
    EXPECT("y,a,b,c\na,1,0,0\nc,0,0,1\n", "scores=a,b,c",
           "{'classes.1.label':'b','classes.1.support':0}");
}

Test(columns, a_class_is_found_inside_a_name)
{
    static const char *const cases[][3] = {
        {"1,0", "p1,p0", ""},
        {"1,0", "p_1,p_0", "&classes=0,1"},
        {"0,1", "p_0,p_1", "&classes=1,0"},
        {"1,0", "V1,V2", "&classes=1,0"},
        {"2,1", "V1,V2", "&classes=2,1"},
        {"0,1", "V1,V2", ""},
        {"yes,no", "yes_prob,no_prob", ""},
        {"yes,no", "P(yes),P(no)", ""},
        {"1,-1", "score 1,score -1", ""},
        {"stage_2,stage_1", "p_stage_2,p_stage_1", "&classes=stage_1,stage_2"},
        {"0,1", "_ _,_a_", ""},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        char body[128], query[128];
        const char *labels = cases[i][0], *second = strchr(labels, ',') + 1;
        snprintf(body, sizeof body, "y,%s\n%.*s0.9,0.1\n%s,0.2,0.8\n", cases[i][1],
                 (int)(second - labels), labels, second);
        snprintf(query, sizeof query, "scores=%s%s", cases[i][1], cases[i][2]);
        EXPECT(body, query, "{" PERFECT "}");
    }
    EXPECT("y,V1,V2,V3\n1,0,1,0\n2,0,0,1\n", "scores=V1,V2,V3", "{" PERFECT "}");
    EXPECT("a_true,b_true,b_p,a_p\n1,1,0.9,0.8\n0,1,0.7,0.1\n0,0,0.2,0.3\n",
           "labels=a_true,b_true&scores=b_p,a_p", "{'classes.0.label':'a'," PERFECT "}");
    EXPECT("New York,New Delhi,s,t\n1,1,1,1\n0,0,0,0\n", "labels=New York,New Delhi&scores=s,t",
           "{'classes.0.label':'New York'}");
}

Test(columns, a_name_that_contradicts_its_position_is_refused)
{
    REFUSED(TABLE("cat,dog,emmet"), "scores=cat,dog,emmet&classes=cat,ant,dog", "ambiguous_labels",
            "named after \\'dog\\'");
    REFUSED("y,yes,other\nyes,1,0\nno,0,1\n", "scores=yes,other", "ambiguous_labels",
            "named after");
}

Test(columns, a_positive_name_in_the_negative_place_is_refused)
{
    const char *body = "y,p_pos,p_neg\n1,0.9,0.1\n0,0.2,0.8\n";
    REFUSED(body, "scores=p_pos,p_neg", "ambiguous_labels", "Swap");
    REFUSED("y,p1,p0\nyes,0.9,0.1\n", "scores=p1,p0", "ambiguous_labels", "Swap");
    REFUSED("y,True,False\nyes,0.9,0.1\n", "scores=True,False", "ambiguous_labels", "Swap");
    EXPECT(body, "scores=p_neg,p_pos", "{" PERFECT "}");
    EXPECT(body, "scores=p_pos,p_neg&classes=1,0", "{" PERFECT "}");
}

Test(columns, rows_of_scores_need_not_sum_to_one)
{
    EXPECT(
        "{'labels':[0,1,2,0],'scores':[[0.5,0.25,0.24],[0.33,0.33,0.33],[0.2,0.3,0.5],[0.3,0.4,0.3]"
        "]}",
        "",
        "{'classes.0.auroc':0.75,'classes.1.auroc':0.6666666666666666,'auroc':0.8055555555555556}");
}

Test(columns, a_listed_class_with_no_rows_stays_out_of_averages)
{
    EXPECT("{'labels':['a','a','b','b'],'predictions':['a','b','b','b'],'classes':['a','b','c']}",
           "",
           "{'averages.macro.f1':0.7333333333333333,'classes.2.f1':null,"
           "'warnings.1.code':'unused_class','warnings.1.message':'~Class \\'c\\''}");
}

Test(columns, one_hot_rows_are_classes)
{
    expect_same_reply((exchange){.body = DIAGONAL("[0,0,1],[0,1,0],[1,0,0]")},
                      (exchange){.body = DIAGONAL("2,1,0")});
    EXPECT(DIAGONAL("[1,0,0],[0,1,0],[0,0,1]"), "classes=z,y,x",
           "{'task':'multiclass','classes.0.label':'z'," PERFECT "}");
    EXPECT(DIAGONAL("[1,0,0],[0,1,0],[0,0,1]"), "task=multilabel", "{'task':'multilabel'}");
    EXPECT(TWO_COLUMNS("[true,false],[false,true]"), "", "{'task':'binary'," PERFECT "}");
    EXPECT("{'labels':[[1,0],[0,1]],'scores':[0.2,0.7]}", "", "{'task':'binary'," PERFECT "}");
    EXPECT("{'labels':[[0,0,1],[0,1,0]],'predictions':[2,0]}", "", "{'metrics.accuracy':0.5}");
    EXPECT("{'labels':[[0,0,1],[0,1,0]],'predictions':[[0,0,1],[1,0,0]]}", "",
           "{'task':'multiclass','metrics.accuracy':0.5}");
    EXPECT("{'labels':[[0,0,1],[0,0,0]],'predictions':[2,0],'weights':[1,0]}", "",
           "{'task':'multiclass'}");
}

Test(columns, other_rows_of_zero_and_one_are_multilabel)
{
    EXPECT(TAGGED, "",
           "{'task':'multilabel','metrics.accuracy':0.3333333333333333,"
           "'metrics.hamming_loss':0.3333333333333333,'confusion_matrix':'(absent)',"
           "'classes.0.fp':1,'classes.1.fn':1,'classes.1.threshold':0.5}");
    EXPECT("{'labels':[[1,1],[0,1]],'predictions':[[0,1],[0,1]]}", "",
           "{'classes.0.fn':1,'classes.1.tp':2}");
}

Test(columns, named_label_columns_name_the_classes_and_order_the_scores)
{
    const char *body =
        "is_a,is_b,p_b,p_a,s,t\n1,1,0.9,0.8,0.8,0.9\n0,1,0.7,0.1,0.1,0.7\n0,0,0.2,0.3,0.3,0.2\n";
    EXPECT(body, "labels=is_a,is_b&scores=p_b,p_a", "{'classes.0.label':'a'," PERFECT "}");
    EXPECT(body, "labels=is_a,is_b&scores=s,t&classes=b,a",
           "{'classes.0.label':'b','classes.0.support':2," PERFECT "}");
}

Test(columns, label_rows_that_fit_no_task_are_refused)
{
    EXPECT("{'labels':[[1,0],[0,2]],'scores':[[1,0],[0,1]]}", "",
           "{'code':'invalid_value','row':1}");
    EXPECT(TAGGED, "task=multiclass", "{'code':'invalid_value','row':0}");
    REFUSED("{'labels':[[1,0],[0,1]],'predictions':[[1,1],[0,1]]}", "", "invalid_value",
            "task=multilabel");
    REFUSED("{'labels':[[1,1],[0,1]],'scores':[0.5,0.5]}", "", "shape_mismatch", "scores");
    REFUSED("{'labels':[[1,1],[0,1]],'predictions':[1,0]}", "", "shape_mismatch", "predictions");
    REFUSED("{'labels':[[1,1],[0,1]],'predictions':[[1,0,0],[0,1,0]]}", "", "shape_mismatch",
            "predictions");
    REFUSED("{'labels':[0,1],'predictions':[[1,0],[0,1]]}", "", "shape_mismatch", "one form");
    REFUSED(TAGGED, "classes=a,b,c", "shape_mismatch", "3 classes");
}

Test(columns, lists_give_each_class_its_own_value_in_the_order_of_the_report)
{
    EXPECT(TAGGED, "threshold=0.7,0.4&cost_ratio=2,3",
           "{'metrics.accuracy':1,'classes.1.recommended.cost_ratio':3}");
    EXPECT(TABLE("cat,dog,ant"), "scores=cat,dog,ant&classes=ant,cat,dog&cost_ratio=1,2,3",
           "{'classes.2.label':'dog','classes.2.recommended.cost_ratio':3}");
    REFUSED(TAGGED, "threshold=0.1,0.2,0.3", "invalid_option", "3 values");
    REFUSED(DIAGONAL("0,1,2"), "cost_ratio=1,2", "invalid_option", "2 values");
}

Test(columns, options_that_do_not_fit_the_task_are_refused)
{
    const char *binary = "{'labels':[0,1],'scores':[0.1,0.9]}";
    REFUSED(binary, "task=multiclass", "invalid_option", "a score for each class");
    REFUSED(binary, "task=multilabel", "invalid_option", "0 and 1");
    REFUSED(binary, "transform=softmax", "invalid_option", "sigmoid");
    REFUSED(binary, "top_k=1", "invalid_option", "top_k");
    REFUSED(binary, "cost_ratio=1,2", "invalid_option", "one number");
    REFUSED(binary, "plot=pr", "invalid_option", "format=svg");
    REFUSED(binary, "classes=1", "invalid_option", "two or more");
    REFUSED(DIAGONAL("0,1,2"), "task=binary&positive=1", "invalid_option", "task=binary");
    REFUSED(DIAGONAL("0,1,2"), "positive=1", "invalid_option", "multiclass");
    REFUSED(DIAGONAL("0,1,2"), "threshold=0.5", "invalid_option", "threshold");
    REFUSED(DIAGONAL("0,1,2"), "prevalence=0.5", "invalid_option", "prevalence");
    REFUSED(TAGGED, "positive=1", "invalid_option", "multilabel");
    REFUSED("{'labels':[0,1],'predictions':[0,1]}", "min_recall=0.5", "invalid_option",
            "needs scores");
}

static char *one_row_per_class(int classes)
{
    char *body;
    size_t length;
    FILE *out = open_memstream(&body, &length);
    for (int row = 0; row < classes; row++) {
        fprintf(out, "{'label':%d,'score':[", row);
        for (int column = 0; column < classes; column++)
            fprintf(out, "%d%s", row == column, column + 1 < classes ? "," : "]}\n");
    }
    fclose(out);
    return body;
}

Test(columns, past_a_hundred_classes_their_curves_must_be_asked_for)
{
    char *hundred = one_row_per_class(100), *more = one_row_per_class(101);
    EXPECT(hundred, "", "{'classes.99.curves.roc.tpr':[0,1,1],'warnings':[]}");
    EXPECT(more, "",
           "{'classes.0.curves':'(absent)','averages.micro.curves.roc.tpr':[0,1,1],"
           "'warnings.0.code':'no_class_curves'}");
    EXPECT(more, "max_points=256", "{'classes.100.curves.roc.tpr':[0,1,1],'warnings':[]}");
    free(hundred);
    free(more);
}
