/* Costs in money, the band for review and the cost matrix, as a request gives them. */
#include "tests/api/exchange.h"

#define FRAUD                                                                                      \
    "label,score,amount\n1,0.95,20\n1,0.85,15\n0,0.8,60\n1,0.7,3\n0,0.55,10\n0,0.45,10\n"          \
    "1,0.4,900\n0,0.3,50\n0,0.2,5\n0,0.1,5\n"
#define FEES "miss_cost=amount&false_alarm_cost=5&hit_cost=5"
#define TWO_ROWS "{'labels':[1,0],'scores':[0.2,0.6]"
#define THREE_CLASSES                                                                              \
    "{'labels':[0,2,1,2,1],'scores':[[0.6,0.3,0.1],[0.5,0.1,0.4],[0.2,0.7,0.1],[0.1,0.2,0.7],"     \
    "[0.45,0.4,0.15]]"

Test(costs, a_column_and_two_fees)
{
    EXPECT(FRAUD, FEES,
           "{'recommended.threshold':0.4,'recommended.cost':35,'recommended.savings':0.3,"
           "'recommended.slope':null,'recommended.cost_ratio_range':null,'curves.cost':null,"
           "'metrics.cost':925,'by_expected_cost.cost':33,'columns.miss_cost':['amount']}");
}

Test(costs, add_nothing_to_the_usual_report)
{
    EXPECT(FRAUD, "cost_ratio=4",
           "{'recommended.savings':'(absent)','by_expected_cost':'(absent)','bands':'(absent)'}");
    EXPECT(FRAUD, "cost_ratio=4&fields=recommended.savings,by_expected_cost.cost",
           "{'recommended.savings':0.5,'by_expected_cost.cost':5}");
}

Test(costs, a_body_gives_a_number_a_boxed_number_or_a_column)
{
    EXPECT(TWO_ROWS ",'miss_cost':7}", nullptr, "{'metrics.cost':8,'recommended.cost_ratio':7}");
    EXPECT(TWO_ROWS ",'miss_cost':[7]}", nullptr, "{'metrics.cost':8,'columns.ignored':[]}");
    EXPECT(TWO_ROWS ",'miss_cost':[7,9]}", nullptr,
           "{'metrics.cost':8,'recommended.cost_ratio':null}");
    EXPECT(TWO_ROWS ",'miss_cost':[7,9]}", "miss_cost=2", "{'metrics.cost':3}");
    EXPECT(TWO_ROWS ",'miss_cost':[7,9]}", "miss_cost=none&cost_ratio=3", "{'metrics.cost':4}");
    EXPECT("{'labels':[1,0],'predictions':[0,1],'miss_cost':[7,9]}", nullptr, "{'metrics.cost':8}");
}

Test(costs, a_band_for_review)
{
    EXPECT(FRAUD, "cost_ratio=4&review_cost=0.3",
           "{'bands.cost':1.5,'bands.low':0.4,'bands.high':0.85,'bands.rows_passed':3,"
           "'bands.rows_reviewed':5,'bands.rows_acted':2}");
    EXPECT(FRAUD, "cost_ratio=4&review_cost=0.3&max_review_rate=0.3",
           "{'bands.cost':1.9,'bands.low':0.4,'bands.high':0.7}");
    EXPECT(FRAUD, "cost_ratio=4&review_cost=1", "{'bands.cost':3,'bands.rows_reviewed':0}");
}

static void expect_in_text(const char *body, const char *query, const char *words)
{
    char *text = send_request(&(exchange){.body = body, .query = query});
    cr_expect(strstr(text, words), "%s lacks \"%s\"", text, words);
    free(text);
}

#define FOUR_LABELS "{'labels':[0,1,0,1],'scores':"
#define REVIEW "review_cost=0.1&format=markdown"

Test(costs, a_band_has_ends_that_survive_rounding)
{
    const char *long_scores = FOUR_LABELS "[0.1234567,0.2765432,0.6123456,0.7987654]}";
    EXPECT(long_scores, "review_cost=0.1",
           "{'bands.low':0.2765432,'bands.deploy_low':0.2,'bands.deploy_high':0.7}");
    expect_in_text(long_scores, REVIEW, "the scores between 0.2 and 0.7.");
    EXPECT(FOUR_LABELS "[91,69,31,9]}", "review_cost=0.1&direction=lower",
           "{'bands.low':9,'bands.high':69,'bands.deploy_low':20,'bands.deploy_high':80}");
    expect_in_text(FOUR_LABELS "[38,39,40,41]}", REVIEW "&transform=sigmoid",
                   "the scores between logit 39 and logit 41.");
}

Test(costs, p_values_have_no_usual_cut)
{
    EXPECT(FOUR_LABELS "[0.9,0.7,0.3,0.1]}", "direction=lower&fields=metrics.f1",
           "{'warnings.0.message':'~The scores have no usual cut'}");
}

Test(costs, a_matrix_in_a_body_or_a_query)
{
    const char *expected = "{'metrics.cost':13,'by_expected_cost.cost':1,"
                           "'by_expected_cost.confusion_matrix.counts':[[0,1,0],[0,2,0],[0,0,2]]}";
    EXPECT(THREE_CLASSES ",'cost_matrix':[[0,1,2],[3,0,1],[10,4,0]]}", nullptr, expected);
    EXPECT(THREE_CLASSES "}", "cost_matrix=0,1,2;3,0,1;10,4,0", expected);
}

Test(costs, what_cannot_apply_is_refused)
{
    REFUSED(FRAUD, FEES "&cost_ratio=1", "invalid_option", "both say what errors cost");
    REFUSED(TWO_ROWS ",'miss_cost':[7,9]}", "cost_ratio=2", "invalid_option", "miss_cost=none");
    REFUSED(TWO_ROWS ",'miss_cost':[7,-9]}", nullptr, "invalid_value", "Costs must be 0 or more");
    REFUSED(FRAUD, "hit_cost=-1", "invalid_option", "between 0 and");
    REFUSED(FRAUD, "max_review_rate=0.1", "invalid_option", "needs review_cost");
    REFUSED(FRAUD, "cost_matrix=0,1;5,0", "invalid_option", "only to multiclass");
    REFUSED(THREE_CLASSES "}", "cost_matrix=0,1;5,0", "invalid_option", "there are 3 classes");
    REFUSED(THREE_CLASSES ",'cost_matrix':[[0,1,2],[3,0],[1,4,0]]}", nullptr, "invalid_option",
            "square");
}
