/* Logits, margins, narrow floats and rounded probabilities, and thresholds on each. */
#include "support/draw.h"

static cutline_data four_rows(const double *scores)
{
    static const cutline_label labels[] = {0, 0, 1, 1};
    return (cutline_data){.rows = 4, .labels = labels, .scores = scores};
}

static const cutline_report *report_of(const double *scores, cutline_transform transform)
{
    cutline_options options = cutline_default_options();
    options.transform = transform;
    return evaluate(four_rows(scores), options);
}

static const double *draw_sure_logits(size_t count)
{
    double *logits = SCRATCH(double, count), reach = DRAW_FROM(2, 60, 1000);
    for (size_t i = 0; i < count; i++)
        logits[i] = reach * (2 * draw_uniform() - 1);
    return logits;
}

Test(score_scales, a_sigmoid_ranks_as_its_logits_do_and_clips_no_loss)
{
    FOR_SEEDS (300) {
        cutline_data data =
            draw_batch((recipe){CUTLINE_BINARY, .rows = 100, .classes = 2, .groups = 2});
        data.scores = draw_sure_logits(data.rows);
        cutline_options options = cutline_default_options();
        const cutline_report *plain = evaluate(data, options);
        options.transform = CUTLINE_TRANSFORM_SIGMOID;
        const cutline_report *report = evaluate(data, options);
        CHECK_EQUAL(report->auroc, plain->auroc);
        CHECK_EQUAL(report->auprc, plain->auprc);
        CHECK_EQUAL(report->recommended.logit_threshold, plain->recommended.point.threshold);
        CHECK_EQUAL(report->groups->at_recommended->cost, plain->groups->at_recommended->cost);
        long double loss = 0;
        for (size_t row = 0; row < data.rows; row++)
            loss += log1pl(expl(data.labels[row] ? -data.scores[row] : data.scores[row]));
        CHECK_NEAR(report->log_loss, (double)(loss / data.rows));

        options.threshold = report->recommended.deploy_threshold;
        if (!isnan(options.threshold))
            CHECK_EQUAL(evaluate(data, options)->metrics.cost, report->recommended.point.cost);
    }
}

Test(score_scales, a_softmax_ranks_by_log_odds_and_clips_no_loss)
{
    FOR_SEEDS (200) {
        const size_t rows = 60, classes = 2 + draw_below(9), cells = rows * classes;
        cutline_data data = draw_batch((recipe){CUTLINE_MULTICLASS, rows, .classes = classes});
        const double *logits = data.scores = draw_sure_logits(cells);
        double *log_odds = SCRATCH(double, cells);
        long double loss = 0;
        for (size_t cell = 0; cell < cells; cell++) {
            long double against = 0;
            for (size_t other = cell - cell % classes, k = 0; k < classes; k++, other++)
                against += other == cell ? 0 : expl((long double)logits[other] - logits[cell]);
            log_odds[cell] = (double)-logl(against);
            loss += data.labels[cell / classes] == cell % classes ? log1pl(against) : 0;
        }
        cutline_options options = cutline_default_options();
        options.transform = CUTLINE_TRANSFORM_SOFTMAX;
        const cutline_report *report = evaluate(data, options);
        data.scores = log_odds;
        const cutline_report *expected = evaluate(data, cutline_default_options());
        CHECK_NEAR(report->log_loss, (double)(loss / rows));
        CHECK_NEAR(report->auroc, expected->auroc);
        CHECK_NEAR(report->auroc_ovo, expected->auroc_ovo);
        CHECK_NEAR(report->micro.auprc, expected->micro.auprc);
    }
}

Test(score_scales, the_range_of_the_scores_places_the_default_threshold)
{
    const cutline_report *rounded =
        report_of((double[]){-1e-7, 0.2, 0.3, 1.0000001}, CUTLINE_TRANSFORM_NONE);
    CHECK_EQUAL(rounded->metrics.threshold, 0.5);
    check_near("brier", rounded->brier, (0.04 + 0.49) / 4, 1e-16);
    CHECK_EQUAL(rounded->curves.calibration.mean_score[rounded->curves.calibration.points - 1], 1);
    CHECK_EQUAL(report_of((double[]){-3, 1, 2, 4}, CUTLINE_TRANSFORM_NONE)->metrics.threshold, 0);
    CHECK(WARNS(report_of((double[]){0, 0.2, 0.3, 1.00001}, CUTLINE_TRANSFORM_NONE),
                THRESHOLD_FITTED));
    CHECK(WARNS(report_of((double[]){-1, 0.2, 0.3, 1}, CUTLINE_TRANSFORM_NONE), THRESHOLD_FITTED));
}

Test(score_scales, mcnemar_takes_each_model_at_its_own_threshold)
{
    const double *models[] = {(double[]){0.1, 0.2, 0.6, 0.9}, (double[]){-3, -2, 0.1, 2}};
    const cutline_comparison *result =
        compare(four_rows(nullptr), models, 2, cutline_default_options());
    CHECK_EQUAL(result->models[1].metrics.accuracy, 1);
    CHECK_EQUAL(result->pairs->mcnemar_p_value, 1);
}

Test(score_scales, a_threshold_is_compared_in_the_scores_own_type)
{
    /* The nearest value to 0.9 in each type lies below it; before each is the next one down. */
    const double near[][2] = {[CUTLINE_FLOAT32] = {0x1.cccccap-1, 0x1.ccccccp-1},
                              [CUTLINE_FLOAT16] = {0x1.cc8p-1, 0x1.cccp-1},
                              [CUTLINE_BFLOAT16] = {0x1.cap-1, 0x1.ccp-1}};
    cutline_options options = cutline_default_options();
    options.threshold = 0.9;
    for (cutline_score_type type = CUTLINE_FLOAT32; type <= CUTLINE_BFLOAT16; type++) {
        cutline_data data = four_rows((double[]){0, near[type][0], near[type][1], 1});
        CHECK_EQUAL(evaluate(data, options)->metrics.fn, 1);
        data.score_type = type;
        CHECK_EQUAL(evaluate(data, options)->metrics.accuracy, 1);
        CHECK_EQUAL(evaluate(data, options)->metrics.threshold, 0.9);
    }
    cutline_data narrow = four_rows(nullptr);
    narrow.scores_f32 = (float[]){0, 0.5F, 0.9F, 1};
    CHECK_EQUAL(evaluate(narrow, options)->metrics.accuracy, 1);
}

Test(score_scales, the_deploy_threshold_is_short_and_has_room)
{
    const double cases[][3] = {{0.2718281828, 0.3141592653, 0.3},
                               {0.2, 0.3, 0.25},
                               {-0.7, 0.9, 0},
                               {612, 640, 630},
                               {1e-9, 9e-9, 5e-9},
                               {0.5, 0x1.0000000000001p-1, 0x1.0000000000001p-1}};
    for (size_t i = 0; i < countof(cases); i++) {
        const double *c = cases[i];
        CHECK_EQUAL(report_of((double[]){c[0], c[0], c[1], c[1]}, CUTLINE_TRANSFORM_NONE)
                        ->recommended.deploy_threshold,
                    c[2]);
    }
    const cutline_report *sure = report_of((double[]){38, 39, 40, 41}, CUTLINE_TRANSFORM_SIGMOID);
    CHECK(isnan(sure->recommended.deploy_threshold));
    CHECK_EQUAL(sure->recommended.logit_threshold, 40);
}

Test(score_scales, the_deploy_threshold_parts_neighbouring_floats)
{
    FOR_SEEDS (1000) {
        float lower = (float)draw_normal(), upper = lower;
        for (size_t steps = 1 + draw_below(4); steps > 0; steps--)
            upper = nextafterf(upper, INFINITY);
        cutline_data data = four_rows(nullptr);
        data.scores_f32 = (float[]){lower, lower, upper, upper};
        double deploy = evaluate(data, cutline_default_options())->recommended.deploy_threshold;
        CHECK(lower < deploy && deploy <= upper && lower < (float)deploy);
    }
}
