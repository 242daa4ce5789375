/* Which class is positive, and which labels are one class. */
#include "tests/api/exchange.h"

/* A perfect model if the first label is the positive one. */
#define PAIR(labels) "{'labels':[" labels "],'scores':[0.9,0.1]}"
#define THREE "{'labels':['cat','dog','fox'],'scores':[0.2,0.9,0.4]}"

Test(labels, evident_pairs_need_no_option_in_either_order)
{
    EXPECT(PAIR("1,0"), "", "{'positive':1,'auroc':1}");
    EXPECT(PAIR("0,1"), "", "{'positive':1,'auroc':0}");
    EXPECT(PAIR("1,-1"), "", "{'confusion_matrix.classes':[-1,1],'auroc':1}");
    EXPECT(PAIR("'TRUE','False'"), "", "{'confusion_matrix.classes':[false,true],'auroc':1}");
    EXPECT(PAIR("'Yes','no'"), "", "{'confusion_matrix.classes':['no','Yes'],'auroc':1}");
    EXPECT(PAIR("'NEGATIVE','Positive'"), "", "{'positive':'Positive','auroc':0}");
}

Test(labels, one_half_of_an_evident_pair_is_enough)
{
    EXPECT(PAIR("1,1"), "", "{'positives':2,'confusion_matrix.classes':[0,1]}");
    EXPECT(PAIR("-1,-1"), "", "{'negatives':2,'positive':1}");
    EXPECT(PAIR("false,false"), "", "{'negatives':2,'positive':true}");
    EXPECT(PAIR("'No','No'"), "", "{'negatives':2,'confusion_matrix.classes':['No','yes']}");
}

Test(labels, no_other_positive_class_is_guessed)
{
    REFUSED(PAIR("'fraud','ok'"), "", "ambiguous_labels", "\\'fraud\\' and \\'ok\\'. Set positive");
    REFUSED(PAIR("2,1"), "", "ambiguous_labels", "positive");
    REFUSED(PAIR("0,-1"), "", "ambiguous_labels", "positive");
    REFUSED(PAIR("'yes',0"), "", "ambiguous_labels", "positive");
    REFUSED(PAIR("'ok','ok'"), "", "ambiguous_labels", "positive");
    REFUSED(PAIR("'fraud','ok'"), "classes=ok,fraud", "ambiguous_labels", "positive");
}

Test(labels, positive_names_the_class)
{
    EXPECT("{'labels':['fraud','ok','ok','fraud','ok'],'scores':[0.9,0.7,0.2,0.6,0.1],'positive':'"
           "fraud'}",
           "",
           "{'auroc':0.8333333333333334,'auprc':0.8333333333333334,'confusion_matrix.classes':['ok'"
           ",'fraud']}");
    EXPECT(PAIR("0,1"), "positive=0.0", "{'confusion_matrix.classes':[1,0],'auroc':1}");
    EXPECT(PAIR("true,false"), "positive=1", "{'positive':true,'auroc':1}");
    EXPECT(PAIR("9007199254740993,9007199254740992"), "positive=9007199254740993",
           "{'positive':9007199254740993,'auroc':1}");
    REFUSED(PAIR("'fraud','ok'"), "positive=spam", "unknown_label", "spam");
}

Test(labels, a_named_positive_may_be_missing_from_a_batch_or_fill_it)
{
    EXPECT(PAIR("'ok','ok'"), "positive=fraud",
           "{'positives':0,'confusion_matrix.classes':['ok','fraud']}");
    EXPECT(PAIR("'fraud','fraud'"), "positive=fraud",
           "{'positives':2,'confusion_matrix.classes':[null,'fraud']}");
    EXPECT(PAIR("'fraud','fraud'"), "positive=fraud&classes=fraud,ok",
           "{'confusion_matrix.classes':['ok','fraud']}");
}

Test(labels, spellings_of_one_value_are_one_class)
{
    EXPECT("{'labels':[1,1.0,'1',1e0,' 0 '],'scores':[1,1,1,1,0]}", "",
           "{'positives':4,'auroc':1}");
    EXPECT("{'labels':['yes','YES','No','no'],'scores':[1,1,0,0]}", "",
           "{'positives':2,'auroc':1}");
    EXPECT("{'labels':[1,0,1],'predictions':[true,false,false]}", "",
           "{'positive':1,'confusion_matrix.counts':[[1,0],[1,1]]}");
}

Test(labels, other_differences_of_case_are_refused_unless_listed)
{
    REFUSED(PAIR("'Cat','cat'"), "positive=cat", "ambiguous_labels", "letter case");
    REFUSED(PAIR("'Été','été'"), "positive=été", "ambiguous_labels", "letter case");
    REFUSED(PAIR("'Poor','Poor'"), "positive=poor", "ambiguous_labels", "letter case");
    REFUSED("{'labels':['a','b'],'predictions':['A','b']}", "", "ambiguous_labels", "letter case");
    EXPECT(PAIR("'a','A'"), "positive=a&classes=A,a", "{'auroc':1}");
    EXPECT(PAIR("'yes','Yes'"), "positive=yes&classes=Yes,yes", "{'auroc':1}");
}

Test(labels, one_class_against_the_rest_must_be_asked_for)
{
    REFUSED(THREE, "", "ambiguous_labels", "\\'cat\\', \\'dog\\' and \\'fox\\'");
    REFUSED(THREE, "positive=dog", "ambiguous_labels", "task=binary");
    REFUSED(THREE, "task=binary", "ambiguous_labels", "set positive");
    REFUSED(THREE, "task=binary&positive=owl", "unknown_label", "owl");
    EXPECT(THREE, "task=binary&positive=dog",
           "{'auroc':1,'negatives':2,'confusion_matrix.classes':[null,'dog']}");
    REFUSED("{'labels':[1,2,3,4,5,6,7,8,9,10,11,12],'scores':[0,0,0,0,0,0,0,0,0,0,0,0]}", "",
            "ambiguous_labels", "9, 10 and 2 more");
}

Test(labels, a_label_outside_classes_is_refused_at_its_row)
{
    EXPECT("{'y':['a','b','c'],'pred':['a','b','b']}", "classes=a,b",
           "{'code':'unknown_label','row':2,'column':'y','detail':'~Row 2'}");
    EXPECT("{'y':['a','b','b'],'pred':['a','c','b']}", "classes=a,b",
           "{'code':'unknown_label','row':1,'column':'pred'}");
}

Test(labels, labels_of_absent_rows_do_not_count)
{
    const char *padded = "{'labels':[-100,1,0],'scores':[0.5,0.9,0.1],'weights':[0,1,1]}";
    EXPECT(padded, "", "{'auroc':1,'negatives':1}");
    EXPECT(padded, "classes=0,1", "{'auroc':1,'negatives':1}");
    EXPECT("label,score,groups\nmaybe,,x\nyes,0.9,y\nno,0.1,y\n", "missing=drop",
           "{'auroc':1,'groups.0.group':'y','groups.1':'(absent)'}");
}

Test(labels, rows_of_width_one_are_plain)
{
    expect_same_reply((exchange){.body = "{'labels':[[1],[0]],'scores':[[7],[-2]]}"},
                      (exchange){.body = "{'labels':[1,0],'scores':[7,-2]}"});
}

Test(labels, predictions_with_no_evident_positive_are_multiclass)
{
    const char *body = "{'labels':['b','a','b'],'predictions':['b','b','b']}";
    EXPECT(body, "", "{'task':'multiclass','confusion_matrix.counts':[[0,1],[0,2]]}");
    EXPECT(body, "positive=a", "{'task':'binary','confusion_matrix.counts':[[2,0],[1,0]]}");
    REFUSED(body, "task=binary", "ambiguous_labels", "positive");
    EXPECT("{'labels':[0,1],'predictions':[0,1]}", "task=multiclass", "{'task':'multiclass'}");
    EXPECT("{'labels':['a'],'predictions':['a']}", "",
           "{'task':'multiclass','metrics.accuracy':1}");
}

Test(labels, names_are_not_judged_against_indices)
{
    const char *body = "{'labels':['cat','dog'],'predictions':[0,1]}";
    REFUSED(body, "", "ambiguous_labels", "Write both alike");
    REFUSED("{'labels':[true],'predictions':['yes']}", "", "ambiguous_labels", "Write both alike");
    EXPECT(body, "classes=cat,dog,0,1", "{'metrics.accuracy':0}");
    EXPECT("{'labels':[1,2],'predictions':[1,'unsure']}", "", "{'metrics.accuracy':0.5}");
}

Test(labels, each_multilabel_model_needs_a_score_for_each_label)
{
    expect_reply((exchange){.body = "{'labels':[[1,1],[0,1]],'scores':{'a':[1,0],'b':[0,1]}}",
                            .comparing = true},
                 "{'code':'shape_mismatch','detail':'~one value for each class'}");
}

Test(labels, the_order_of_classes_and_groups_is_not_that_of_the_rows)
{
    exchange forward = {.body = "y,pred,groups\nc10,c2,f10\nc2,9,f2\n10,true,3\n9,10,f2\n"};
    exchange backward = {.body = "y,pred,groups\n9,10,f2\n10,true,3\nc2,9,f2\nc10,c2,f10\n"};
    expect_reply(forward, "{'confusion_matrix.classes':[9,10,true,'c2','c10'],'groups.0.group':3,"
                          "'groups.1.group':'f2','groups.1.rows':2,'groups.2.group':'f10'}");
    expect_same_reply(forward, backward);
    expect_same_reply((exchange){.body = PAIR("'yes','Yes'")},
                      (exchange){.body = PAIR("'Yes','yes'")});
}
