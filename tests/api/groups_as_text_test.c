/* Which groups are one, and classes whose names look like fractions. */
#include "tests/api/exchange.h"

#define GROUPED(groups) "{'labels':[0,1,0,1],'scores':[0.1,0.9,0.8,0.2],'groups':[" groups "]}"

Test(groups_as_text, keep_their_spelling)
{
    EXPECT(GROUPED("'3.1','3.1','3.10','3.10'"), "", "{'groups.0.auroc':1,'groups.1.auroc':0}");
    EXPECT("y,score,groups\n0,0.1,007\n1,0.9,007\n0,0.8,7\n1,0.2,7\n1,,7\n", "missing=drop",
           "{'groups.0.rows':2,'groups.1.rows':2}");
    EXPECT("y;score;groups\n0;0,1;3,1\n1;0,9;3,10\n", "", "{'groups.1.rows':1}");
}

Test(groups_as_text, one_number_is_still_one_group)
{
    const char *one = "{'groups.0.group':7,'groups.0.rows':4}";
    EXPECT(GROUPED("7,'7','7.0',7.00"), "", one);
    EXPECT("y,score,groups\n0,0.1,7\n1,0.9,7.0\n0,0.8,\"7\"\n1,0.2, 7\n", "", one);
    EXPECT(GROUPED("3.1,3.10,31e-1,'3.1'"), "", "{'groups.0.group':3.1,'groups.0.rows':4}");
}

Test(groups_as_text, only_an_empty_or_null_group_is_missing)
{
    EXPECT(GROUPED("'NA','Nan',null,''"), "missing=drop",
           "{'rows_dropped':2,'groups.0.group':'NA','groups.1.group':'Nan'}");
    EXPECT("y,score,groups\n0,0.1,NA\n1,0.9,NULL\n", "", "{'code':'missing_value','row':1}");
}

Test(fractions, a_listed_class_may_be_predicted)
{
    const char *accuracy = "{'metrics.accuracy':0.5}";
    EXPECT("{'y':['1.1','2.1'],'pred':['1.1','1.1'],'classes':['1.1','2.1']}", "", accuracy);
    EXPECT("y,pred\n1.1,1.1\n2.1,1.1\n", "classes=1.1,2.1", accuracy);
    EXPECT("{'y':[1,0],'pred':[1,0.25],'classes':[0,1]}", "",
           "{'code':'invalid_value','row':1,'detail':'~scores=pred'}");
    REFUSED("y,pred\n1.1,1.1\n2.1,1.1\n", "", "invalid_value", "classes");
}

Test(fractions, too_many_of_them_are_refused_for_what_they_are)
{
    limits few = limits_default();
    few.most[LIMIT_classes] = 2;
    expect_reply((exchange){.body = "{'y':[0.1,0.2,0.3],'score':[0,0,0]}", .limits = &few},
                 "{'code':'invalid_value','detail':'~soft labels'}");
    expect_reply((exchange){.body = "{'y':[0,1,1],'pred':[0.1,0.2,0.3]}", .limits = &few},
                 "{'code':'invalid_value','detail':'~scores=pred'}");
}
