/* Several group columns, `by`, `where` and `group_summary`. */
#include "tests/api/exchange.h"

static const char sales[] = "label,score,country,channel,month\n"
                            "1,0.9,DE,web,10\n0,0.2,DE,app,9\n1,0.3,FR,web,9\n0,0.6,FR,web,10\n"
                            "1,0.7,DE,app,9\n0,0.1,DE,web,10\n1,0.8,FR,a:b,9\n";

Test(slices, columns_are_crossed_in_order)
{
    EXPECT(sales, "groups=country,channel",
           "{'groups.0.group':['DE','app'],'groups.1.group':['DE','web'],'groups.3.group':['FR','"
           "web'],"
           "'groups.3.rows':2,'groups.3.auroc':0,'groups.4':'(absent)'}");
    EXPECT(sales, "groups=month,channel,country&fields=groups.rows",
           "{'groups.0.group':[9,'a:b','FR'],'groups.1.rows':2,'groups.4.group':[10,'web','FR']}");
}

Test(slices, by_chooses_among_the_columns)
{
    EXPECT(sales, "groups=country,channel&by=Country",
           "{'groups.0.group':'DE','groups.0.rows':4,'groups.2':'(absent)'}");
    EXPECT(sales, "groups=country,channel&by=channel,country", "{'groups.1.group':['app','DE']}");
    EXPECT(sales, "groups=country&by=none",
           "{'groups':'(absent)','group_summary':'(absent)','rows':7}");
    REFUSED(sales, "groups=country&by=channel", "invalid_option", "not a group column");
    REFUSED(sales, "by=channel", "invalid_option", "Add it to groups");
}

Test(slices, where_keeps_rows_with_one_of_the_values_of_each_column)
{
    EXPECT(sales, "groups=country,channel&where=channel:web&by=none", "{'rows':4,'auroc':0.75}");
    EXPECT(sales, "groups=country,channel&where=channel:web,channel:a:b,country:FR&by=country",
           "{'rows':3,'auroc':0.5,'groups.0.group':'FR','groups.1':'(absent)'}");
    EXPECT(sales, "groups=month&where=month:10.0", "{'rows':3}");
    REFUSED(sales, "groups=country,channel&where=channel:DE", "no_rows", "No row has");
    REFUSED(sales, "groups=country&where=DE", "invalid_option", "a column and a value");
    REFUSED(sales, "where=country:DE", "invalid_option", "not a group column");
}

Test(slices, where_leaves_the_classes_of_the_columns_alone)
{
    EXPECT("{'labels':[1,2,3,3],'scores':[[0.8,0.1,0.1],[0.1,0.8,0.1],[0.1,0.1,0.8],[0.1,0.1,0.8]],"
           "'groups':[1,2,2,2]}",
           "where=groups:2", "{'rows':3,'metrics.accuracy':1,'confusion_matrix.classes':[1,2,3]}");
}

Test(slices, too_many_crossed_groups_are_refused)
{
    limits few = limits_default();
    few.most[LIMIT_groups] = 5;
    expect_reply(
        (exchange){.body =
                       "label,score,a,b\n1,1,1,1\n0,0,1,2\n1,1,1,3\n0,0,2,1\n1,1,2,2\n0,0,2,3\n",
                   .query = "groups=a,b",
                   .limits = &few},
        "{'status':413}");
}

Test(slices, the_summary_skips_what_is_undefined)
{
    /* The AUROCs are 1, 1, undefined and 0, and the recalls 1, 1, 1 and 0. */
    EXPECT(sales, "groups=country,channel",
           "{'group_summary.mean.auroc':0.6666666666666666,'group_summary.sd.auroc':0."
           "5773502691896257,"
           "'group_summary.gap.auroc':1,'group_summary.worst.auroc':'FR, "
           "web','group_summary.mean.recall':0.75,"
           "'group_summary.worst.fpr':'FR, web','group_summary.worst.alert_rate':null}");
    EXPECT("{'labels':[0,1,2,2],'predictions':[0,1,2,0],'groups':[1,1,2,2]}", nullptr,
           "{'group_summary.gap.accuracy':0.5,'group_summary.worst.accuracy':2,'group_summary.mean."
           "auroc':null,"
           "'group_summary.mean.recall':'(absent)'}");
}
