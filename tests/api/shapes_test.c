/* Arrays of any shape give the report of the same cases in a flat table. */
#include "tests/api/exchange.h"

/* Apart from the names of its columns, which a table and an object share here. */
#define SAME(nested, query_, flat)                                                                 \
    do {                                                                                           \
        EXPECT(nested, query_, "{'code':'(absent)'}");                                             \
        expect_same_reply((exchange){.body = (nested), .query = (query_)},                         \
                          (exchange){.body = (flat)});                                             \
    } while (false)

#define SIX_CASES                                                                                  \
    "{'labels':[0,1,1,1,0,0],'scores':[[0.9,0.1],[0.4,0.6],[0.7,0.3],[0.2,0.8],[0.5,0.5],[1,0]]}"
#define MASK "{'labels':[0,1,1,1,0,0,0,0],'scores':[0.1,0.6,0.3,0.8,0.5,0,0.2,0.7]}"

Test(shapes, the_class_axis_is_the_one_that_the_labels_lack)
{
    SAME("{'labels':[[0,1,1],[1,0,0]],"
         "'scores':[[[0.9,0.1],[0.4,0.6],[0.7,0.3]],[[0.2,0.8],[0.5,0.5],[1,0]]]}",
         "", SIX_CASES);
    SAME("{'scores':[[[0.9,0.4,0.7],[0.1,0.6,0.3]],[[0.2,0.5,1],[0.8,0.5,0]]],"
         "'labels':[[[0,1,1]],[[1,0,0]]]}",
         "", SIX_CASES);
    SAME("{'labels':[[[0,1,1],[1,0,0]]],"
         "'scores':[[[[0.9,0.4,0.7],[0.2,0.5,1]],[[0.1,0.6,0.3],[0.8,0.5,0]]]]}",
         "class_axis=1", SIX_CASES);
    SAME("{'labels':[0,1,1],'scores':[0.1,0.6,0.3]}", "",
         "{'labels':[[0],[1],[1]],'scores':[[[0.1]],[[0.6]],[[0.3]]]}");
}

Test(shapes, two_axes_that_fit_are_refused)
{
    const char *square = "{'labels':[[0,1]],'scores':[[[0.9,0.6],[0.1,0.4]]]}";
    REFUSED(square, "", "shape_mismatch", "class_axis=1 or class_axis=2");
    EXPECT(square, "class_axis=1", "{'auroc':1,'recommended.threshold':0.4}");
    EXPECT(square, "class_axis=-1&transform=none", "{'auroc':0}");
    REFUSED(square, "class_axis=0", "invalid_option", "(rows, 2, 2)");
    REFUSED(square, "class_axis=3", "invalid_option", "class_axis");
    REFUSED("{'labels':[[0,1,1]],'scores':[[[1,0],[0,1]]]}", "", "shape_mismatch", "(rows, 3)");
    REFUSED("{'labels':[[[0,1,1],[0,0,0]]],'predictions':[[[0,1],[1,0],[0,0]]]}", "",
            "shape_mismatch", "(rows, 3, 2)");
}

Test(shapes, binary_masks_have_scores_of_their_own_shape)
{
    SAME("{'labels':[[[0,1],[1,1]],[[0,0],[0,0]]],"
         "'scores':[[[[0.1,0.6],[0.3,0.8]]],[[[0.5,0],[0.2,0.7]]]]}",
         "", MASK);
    const char *matrix =
        "{'labels':[[0,1,1,1],[0,0,0,0]],'scores':[[0.1,0.6,0.3,0.8],[0.5,0,0.2,0.7]]}";
    EXPECT(matrix, "", "{'task':'multilabel'}");
    SAME(matrix, "task=binary", MASK);
    expect_reply((exchange){.body = "{'labels':[[[0,1],[1,0]]],"
                                    "'scores':{'a':[[[0,1],[1,0]]],'b':[[[1,0],[0,1]]]}}",
                            .comparing = true},
                 "{'models.0.auroc':1,'models.1.auroc':0,'models.0.rows':4}");
}

#define TWICE(row) row "," row
#define ONE_HOT_TOKENS "[" TWICE(TWICE(TWICE("[[1,0,0],[0,1,0],[0,0,1],[0,1,0]]"))) "]"

Test(shapes, one_hot_arrays_are_not_taken_for_masks)
{
    const char *body = "{'labels':" ONE_HOT_TOKENS ",'scores':" ONE_HOT_TOKENS "}";
    REFUSED(body, "", "shape_mismatch", "class_axis");
    EXPECT(body, "class_axis=-1", "{'task':'multiclass','rows':32,'classes.1.support':16}");
    EXPECT(body, "class_axis=1", "{'task':'multilabel','rows':24}");
    EXPECT(body, "task=binary", "{'task':'binary','rows':96}");

    const char *rows =
        "{'labels':[[1,0,0],[0,1,0],[0,1,1]],'predictions':[[1,0,0],[0,1,0],[0,1,0]]}";
    REFUSED(rows, "task=multiclass", "invalid_value", "one-hot");
    EXPECT("{'labels':[[0,2],[1,-100]],'predictions':[[0,2],[0,0]]}", "", "{'rows':3}");
}

Test(shapes, other_columns_have_a_value_for_each_row_or_for_each_case)
{
    SAME("{'labels':[[0,2],[1,2]],'predictions':[[0,1],[1,2]],'groups':['a','b'],"
         "'weights':[[1,2],[3,0]]}",
         "",
         "{'labels':[0,2,1,2],'predictions':[0,1,1,2],'groups':['a','a','b','b'],"
         "'weights':[1,2,3,0]}");
    REFUSED("{'labels':[[0,2],[1,2]],'predictions':[[0,1],[1,2]],'weights':[[1,1,1],[1,1,1]]}", "",
            "shape_mismatch", "(rows, 3)");
}

Test(shapes, sentences_may_differ_in_length)
{
    const char *body = "{'labels':[[0,1],[],[1,1,0],[0]],'scores':[[[0.9,0.1],[0.4,0.6]],[],"
                       "[[0.7,0.3],[0.2,0.8],[0.5,0.5]],[[1,0]]]}";
    SAME(body, "task=binary", SIX_CASES);
    EXPECT(body, "", "{'code':'shape_mismatch','row':1,'detail':'~task=multiclass'}");
    SAME("{'y':['O'],'pred':['O'],'groups':'a'}\n{'y':['PER','O'],'pred':['O','O'],'groups':'b'}\n",
         "task=multiclass", "{'y':['O','PER','O'],'pred':['O','O','O'],'groups':['a','b','b']}");
    EXPECT("{'y':[['a'],['b','a']],'pred':[['a','b'],['a']],'task':'multiclass'}", "",
           "{'code':'shape_mismatch','row':0,'column':'pred'}");
    REFUSED("{'y':[[0,1],[0,1,1]],'score':[[[1,0],[0,1]],[[1,0,0],[0,1,1]]]}", "task=multiclass",
            "shape_mismatch", "last axis");
}

Test(shapes, a_missing_value_drops_its_case_alone)
{
    const char *body =
        "{'y':[['a',null],null,['b','a','b']],'pred':[['a','a'],['a'],['b',null,'a']]}";
    EXPECT(body, "task=multiclass&missing=drop",
           "{'rows':3,'rows_dropped':3,'confusion_matrix.counts':[[1,0],[1,1]]}");
    EXPECT(body, "task=multiclass", "{'code':'missing_value','row':1}");
}

Test(shapes, sets_of_names_are_rows_of_zero_and_one)
{
    const char *query = "task=multilabel";
    SAME("{'labels':[['cs.b','cs.a'],[],['cs.c']],'predictions':[['cs.a'],['cs.c'],['cs.c']]}",
         query,
         "{'labels':[[1,1,0],[0,0,0],[0,0,1]],'predictions':[[1,0,0],[0,0,1],[0,0,1]],"
         "'classes':['cs.a','cs.b','cs.c']}");
    EXPECT("{'labels':[['a'],['b']],'predictions':[['a'],['a']]}", query,
           "{'metrics.accuracy':0.5}");
    EXPECT("{'labels':[[0,2],[1]],'predictions':[[0,2],[2]]}", query, "{'classes.2.fp':1}");

    const char *scored = "{'labels':[['b'],['a','b'],[]],'scores':[[0.9,0.1],[0.8,0.7],[0.2,0.3]]}";
    REFUSED(scored, query, "ambiguous_labels", "classes");
    EXPECT(scored, "task=multilabel&classes=b,a", "{'auroc':1}");
    EXPECT(scored, "task=multilabel&classes=b,c", "{'code':'unknown_label','row':1}");
    REFUSED("{'labels':[[1,0,1],[0,1]],'predictions':[[1],[0]]}", query, "shape_mismatch", "twice");
}

Test(shapes, iou_is_given_for_each_class_and_on_average)
{
    EXPECT(
        "{'labels':[[[0,0],[1,2]],[[2,2],[1,0]]],'predictions':[[[0,1],[1,2]],[[2,0],[1,0]]]}", "",
        "{'classes.0.iou':0.5,'averages.macro.iou':0.6111111111111112,'averages.micro.iou':0.6}");
}

Test(shapes, a_missing_label_of_several_masks_its_cell)
{
    /* Known cells: positives at 0.9, 0.3, 0.8 and 0.2, negatives at 0.2, 0.6, 0.3 and 0.7. */
    const char *figures = "{'rows':6,'classes.0.auroc':0.75,'classes.1.auroc':0.5,"
                          "'averages.micro.auroc':0.625,'metrics.hamming_loss':0.5,"
                          "'metrics.accuracy':0.3333333333333333}";
    EXPECT("a,b,p_a,p_b\n1,1,0.9,0.8\n0,0,0.2,0.3\n1,,0.3,0.5\n0,,0.6,0.5\n,1,0.5,0.2\n,0,0.5,0.7\n"
           ",,1,1\n",
           "labels=a,b&scores=p_a,p_b&missing=drop", figures);
    EXPECT("{'labels':[[1,1],[0,0],[1,-100],[0,-100],[-100,1],[-100,0]],"
           "'scores':[[0.9,0.8],[0.2,0.3],[0.3,0.5],[0.6,0.5],[0.5,0.2],[0.5,0.7]]}",
           "", figures);
    EXPECT("{'labels':[[1,null],[0,null]],'scores':[[1,1],[0,0]]}", "missing=drop&bootstrap=10",
           "{'auroc':1,'classes.1.auroc':null,'classes.1.support':0}");
    EXPECT("{'labels':[[1,0],[0,1],[null,1]],'scores':[[1,0],[0,1],[1,0]]}", "missing=drop",
           "{'task':'binary','rows':2,'rows_dropped':1}");
}
