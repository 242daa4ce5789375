/* Binary reports, on batches that are small enough to work out by hand. */
#include "tests/api/exchange.h"

#define FOUR "{'labels':[0,0,1,1],'scores':[0.1,0.4,0.35,0.8]}"
#define BALANCED "{'labels':[1,1,0,1,0,0,1,0],'scores':[0.9,0.8,0.7,0.6,0.5,0.4,0.3,0.2]}"
#define RARE "{'labels':[1,0,0,0,1,0,0,0,0,0],'scores':[0.9,0.8,0.7,0.6,0.5,0.4,0.3,0.2,0.1,0.05]}"

Test(binary, four_rows_give_the_whole_report)
{
    EXPECT(
        FOUR, "cost_ratio=10",
        "{'task':'binary','rows':4,'positive':1,'positives':2,'negatives':2,'prevalence':0.5,"
        "'columns':{'labels':['labels'],'scores':['scores'],'ignored':[]},"
        "'auroc':0.75,'auprc':0.8333333333333334,'metrics.tp':1,'metrics.cost':10,"
        "'recommended.threshold':0.35,'recommended.cost':1,'recommended.slope':0.1,"
        "'recommended.objective':'cost','recommended.next_lower_score':0.1,"
        "'recommended.cost_ratio_range':[1,null],'confusion_matrix.classes':[0,1],"
        "'confusion_matrix.counts':[[2,0],[1,1]],'confusion_matrix.normalized':[[1,0],[0.5,0.5]],"
        "'classes.0.precision':0.6666666666666666,'averages.macro.recall':0.75,'warnings':[],"
        "'intervals':'(absent)','groups':'(absent)','rows_dropped':'(absent)','batches':'(absent)'"
        "}");
}

Test(binary, dear_misses_lower_the_cut_and_dear_alarms_raise_it)
{
    EXPECT(BALANCED, "cost_ratio=10", "{'recommended.threshold':0.3,'recommended.slope':0.1}");
    EXPECT(BALANCED, "cost_ratio=0.1", "{'recommended.threshold':0.8,'recommended.slope':10.0}");
}

Test(binary, the_slope_follows_the_class_balance_unless_prevalence_is_set)
{
    EXPECT(RARE, "cost_ratio=2",
           "{'recommended.threshold':0.9,'recommended.slope':2,'recommended.cost':2}");
    EXPECT(RARE, "cost_ratio=2&prevalence=0.5",
           "{'recommended.threshold':0.5,'recommended.slope':0.5}");
}

Test(binary, of_equally_cheap_cuts_the_highest_wins)
{
    EXPECT("{'labels':[1,0,1,0],'scores':[4,3,2,1]}", "",
           "{'recommended.threshold':4,'recommended.cost':1}");
    EXPECT("{'labels':[1,0,1],'scores':[0.9,0.6,0.3],'counts':[1,1,10]}", "cost_ratio=0.1",
           "{'recommended.threshold':0.9,'recommended.cost':1.0}");
}

Test(binary, the_cheapest_cut_may_raise_no_alarm)
{
    EXPECT("{'labels':[0,0,1,0],'scores':[0.9,0.8,0.5,0.1]}", "",
           "{'recommended.tp':0,'recommended.fp':0,'recommended.cost':1,'warnings':'~recommends_"
           "nobody'}");
}

Test(binary, constraints_narrow_the_recommendation_or_leave_none)
{
    EXPECT(BALANCED, "objective=recall&min_precision=0.75",
           "{'recommended.threshold':0.6,'recommended.objective':'recall','recommended.cost_ratio_"
           "range':null}");
    EXPECT(BALANCED, "min_recall=1&max_fpr=0",
           "{'recommended':null,'warnings':'~no_recommendation'}");
}

Test(binary, predictions_alone_give_an_operating_point)
{
    EXPECT("{'labels':[1,0],'predictions':[1,1],'counts':[90,10]}", "",
           "{'metrics.accuracy':0.9,'metrics.error_rate':0.1,'metrics.recall':1,"
           "'metrics.specificity':0,'metrics.balanced_accuracy':0.5,'metrics.npv':null,"
           "'metrics.threshold':null,'auroc':null,'recommended':null,'curves':'(absent)',"
           "'warnings':'~no_scores'}");
    EXPECT("{'labels':[1,1,1,1,0,0],'predictions':[1,0,0,0,0,0]}", "beta=2",
           "{'metrics.f1':0.4,'metrics.f_beta':0.29411764705882354}");
}

Test(binary, predictions_beside_scores_give_way_to_a_threshold)
{
    const char *body = "{'labels':[1,0],'scores':[0.9,0.1],'predictions':[0,0]}";
    EXPECT(body, "", "{'metrics.threshold':null,'metrics.tp':0,'auroc':1}");
    EXPECT(body, "threshold=0.5", "{'metrics.threshold':0.5,'metrics.tp':1}");
}

Test(binary, scores_are_ranked_as_sent)
{
    EXPECT(
        "{'labels':[0,1,0,1],'scores':[40,55,50,45]}", "",
        "{'auroc':0.75,'log_loss':null,'curves.calibration':null,'warnings':'~threshold_fitted'}");
    EXPECT("{'labels':[1,1,0,0,0],'scores':[0.1,0.4,0.3,0.6,0.8]}", "",
           "{'auroc':0.16666666666666666,'warnings':'~worse_than_chance'}");
    EXPECT("{'labels':[1,1,0,0],'scores':[0.75,0.5,0.25,0.125]}", "", "{'metrics.recall':1}");
    EXPECT("{'labels':[1,0,0,0,0,0,0,0,0,0],'scores':[0.3,0.3,0.3,0.3,0.3,0.3,0.3,0.3,0.3,0.3]}",
           "", "{'auroc':0.5,'auprc':0.1,'auprc_trapezoid':0.55}");
}

Test(binary, a_batch_of_one_class_has_nulls)
{
    EXPECT("{'labels':[0,0,0],'scores':[0.2,0.5,0.7]}", "",
           "{'positive':1,'auroc':null,'auprc':null,'metrics.fp':2,'metrics.recall':null,"
           "'curves.roc':null,'warnings':'~no_positives'}");
}

Test(binary, curves_are_parallel_arrays)
{
    EXPECT("{'labels':[1,0,1],'scores':[0.8,0.3,0.6]}", "",
           "{'curves.roc.fpr':[0,0,0,1],'curves.roc.tpr':[0,0.5,1,1],'curves.roc.threshold.3':0.3,"
           "'curves.pr.threshold':[0.8,0.6,0.3],'curves.pr.precision':[1,1,0.6666666666666666]}");
    EXPECT(FOUR, "max_points=0", "{'auroc':0.75,'curves':'(absent)'}");
}

Test(binary, weights_are_exact_and_zero_is_absence)
{
    EXPECT("{'labels':[1,1,0],'scores':[0.9,0.8,0.1],'weights':[16777216,1,1]}", "",
           "{'metrics.tp':16777217}");
    EXPECT("{'labels':[0,1,0,1],'scores':[0.95,0.7,0.4,0.3],'weights':[0,2,1,1]}", "",
           "{'curves.pr.threshold':[0.7,0.4,0.3],'auroc':0.6666666666666666,'auprc':0."
           "9166666666666666}");
}

Test(binary, unusable_values_are_refused_with_their_row)
{
    EXPECT("{'labels':[1,0,1,0],'scores':[0.9,0.6,0.4,0.1],'weights':[2,1,-1,1]}", "",
           "{'status':422,'row':2,'column':'weights'}");
    EXPECT("{'labels':[1,0,1],'scores':[0.9,NaN,0.4]}", "", "{'status':422,'row':1}");
    EXPECT("{'labels':[1,0,1],'scores':[0.9,0.4]}", "", "{'status':422,'code':'shape_mismatch'}");
    REFUSED("{'labels':[1,0],'scores':[0.9,0.4],'weights':[0,0]}", "", "no_rows", "weight");
    REFUSED("{'labels':[1,0],'scores':[0.9,0.4],'weights':[1e200,1]}", "", "invalid_value",
            "scale");
}

Test(binary, files_as_tools_write_them)
{
    EXPECT("'';'label';'score'\n'1';TRUE;0,8\n'2';FALSE;3,5e-05\n'3';FALSE;0,9\n", "",
           "{'rows':3,'auroc':0.5,'positive':true}");
    EXPECT("{'label':{'7':1,'2':0,'40':0},'score':{'7':0.8,'2':0.1,'40':0.9}}", "",
           "{'rows':3,'auroc':0.5}");
    EXPECT("Label,Score,weight\r\n1,0.8,70\r\n0,0.1,55\r\n0,0.9,90\r\n", "",
           "{'auroc':0.5,'columns.ignored':['weight']}");
    EXPECT("label,score\n1,0.8\n0,\n0,0.1\n", "missing=drop", "{'rows':2,'rows_dropped':1}");
    EXPECT("label,score1,0.90,0.2", "", "{'status':422,'detail':'~--data-binary'}");
}

Test(binary, score_type_sets_the_precision_of_a_threshold)
{
    const char *body = "{'labels':[0,1],'scores':[0.5,0.699999988079071]}";
    EXPECT(body, "threshold=0.7", "{'metrics.tp':0}");
    EXPECT(body, "threshold=0.7&score_type=float32", "{'metrics.tp':1,'metrics.threshold':0.7}");
}
