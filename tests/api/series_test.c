/* Ranges of time and series. A step must give exactly what a report on its rows gives. */
#include "api/time/calendar.h"
#include "tests/api/exchange.h"

#include <stdcountof.h>
#include <stdio.h>
#include <string.h>

#define DAYS                                                                                       \
    "label,score,times,site\n1,0.9,2027-01-01T08:00:00Z,b\n0,0.2,2027-01-01T23:59:59Z,b\n"         \
    "1,0.3,2027-01-03 00:00:00,a\n0,0.6,2027-01-04T00:30:00+01:00,b\n"

Test(series, from_is_included_and_to_is_not)
{
    EXPECT(DAYS, "from=2027-01-01T08:00:00Z&to=2027-01-03", "{'rows':2,'auroc':1}");
    EXPECT(DAYS, "from=2027-01-03&groups=site", "{'rows':2,'auroc':0,'groups.1.rows':1}");
    EXPECT(DAYS, "to=2027-01-02&groups=site", "{'groups.0.group':'b','groups.1':'(absent)'}");
    REFUSED(DAYS, "from=2027-02-01", "no_rows",
            "from 2027-01-01T08:00:00Z to 2027-01-03T23:30:00Z");
    REFUSED(DAYS, "from=2027-02-01&to=2027-02-01", "invalid_option", "must lie before");
    REFUSED("y,score,seen\n1,1,2027-01-01\n", "to=now", "missing_column", "seen");
}

Test(series, a_range_counts_only_its_own_ignored_rows)
{
    const char *padded = DAYS "-100,0.5,2027-01-01,a\n-100,0.5,2027-01-03,a\n";
    EXPECT(padded, "from=2027-01-03", "{'rows':2,'rows_ignored':1}");
    EXPECT(padded, "from=2027-01-01T01:00&to=2027-01-03", "{'rows':2,'rows_ignored':'(absent)'}");
}

Test(series, a_range_has_the_classes_of_all_rows)
{
    EXPECT("y,a,b,c,times\na,.8,.1,.1,2027-01-01\nb,.1,.8,.1,2027-01-02\nc,.1,.1,.8,2027-01-02\n",
           "scores=a,b,c&from=2027-01-02", "{'rows':2,'metrics.accuracy':1,'classes.0.label':'a'}");
}

Test(series, has_every_step_and_replaces_the_report)
{
    EXPECT(
        DAYS, "step=1d&fields=auroc",
        "{'series':{'time':['2027-01-01T00:00:00Z','2027-01-02T00:00:00Z','2027-01-03T00:00:00Z'],"
        "'rows':[2,0,2],'auroc':[1,null,0]},'auroc':'(absent)','groups':'(absent)',"
        "'warnings.0.code':'worse_than_chance','warnings.0.message':'~In 1 of 3 steps'}");
    EXPECT(DAYS, "step=1d&from=2030-01-01&to=2030-01-03&fields=recommended.threshold",
           "{'series':{'time':['2030-01-01T00:00:00Z','2030-01-02T00:00:00Z'],'rows':[0,0],"
           "'recommended.threshold':[null,null]}}");
    EXPECT(DAYS, "step=1d", "{'series.auprc':[1,null,0.5],'series.prevalence':[0.5,null,0.5]}");
    EXPECT("y,pred,times\na,a,2027-01-01\nb,c,2027-01-02\n", "step=1d",
           "{'series':'~metrics.accuracy\\':[1','series.auroc':'(absent)'}");
    EXPECT("y,score,weights,times\n1,1,0,2027-01-01\n1,1,1,2027-01-02\n0,0,1,2027-01-02\n",
           "step=1d", "{'series.rows':[1,2],'series.auroc':[null,1]}");
}

Test(series, steps_start_at_from_or_at_a_boundary)
{
    EXPECT(DAYS, "step=1w", "{'series.time':['2026-12-28T00:00:00Z'],'series.rows':[4]}");
    EXPECT(DAYS, "step=1y", "{'series.time':['2027-01-01T00:00:00Z'],'series.rows':[4]}");
    EXPECT(DAYS, "step=6h", "{'series.time.0':'2027-01-01T06:00:00Z'}");
    EXPECT(DAYS, "step=1d&from=2027-01-01T12:00Z&to=2027-01-03T13:00Z",
           "{'series.time.2':'2027-01-03T12:00:00Z','series.rows':[1,1,0]}");
    EXPECT(DAYS, "step=1mo&from=2026-10-31&to=2027-03-01",
           "{'series.time.1':'2026-11-30T00:00:00Z','series.time.2':'2026-12-31T00:00:00Z',"
           "'series.rows':[0,0,4,0,0]}");
    EXPECT(DAYS, "step=1d&to=2020-01-01",
           "{'series.time':['2019-12-31T00:00:00Z'],'series.rows':[0]}");
    EXPECT("y,score,times\n1,1,9999-12-31T23:59:59.999\n", "step=1y&window=9000y",
           "{'series.rows':[1]}");
}

Test(series, a_window_ends_with_its_step_and_reaches_before_from)
{
    EXPECT(DAYS, "step=1d&window=3d&from=2027-01-02&to=2027-01-07&fields=auroc",
           "{'series.rows':[2,4,2,2,0],'series.auroc':[1,0.75,0,0,null]}");
    EXPECT(DAYS, "step=1d&window=1h", "{'series.rows':[1,0,1]}");
}

Test(series, each_group_has_one)
{
    EXPECT(DAYS, "step=1d&groups=site&fields=auroc,groups.positives",
           "{'series.positives':'(absent)','groups.0.group':'a','groups.0.series.rows':[0,0,1],"
           "'groups.1.series.auroc':[1,null,null],'groups.1.series.positives':[1,null,0],"
           "'groups.1.series.time.2':'2027-01-03T00:00:00Z'}");
    EXPECT(DAYS, "step=1d&groups=site&to=2027-01-02",
           "{'groups.0.group':'b','groups.1':'(absent)'}");
}

Test(series, follows_where_by_and_crossed_groups)
{
    const char *body = "y,score,times,a,b\n1,.9,2027-01-01,x,2\n0,.1,2027-01-01,x,2\n"
                       "1,.2,2027-01-02,x,10\n0,.8,2027-01-02,x,10\n0,.5,2027-01-02,w,2\n";
    EXPECT(body, "step=1d&groups=a,b&fields=auroc",
           "{'groups.0.group':['w',2],'groups.1.series.auroc':[1,null],'groups.2.group':['x',10]}");
    EXPECT(body, "step=1d&groups=a,b&by=b&where=a:x&fields=auroc",
           "{'series.rows':[2,2],'groups.1.group':10,'groups.1.series.auroc':[null,0]}");
    EXPECT(body, "step=1d&groups=b&fields=group_summary",
           "{'series':'~group_summary.mean.auroc\\':[1'}");
}

Test(series, refuses_what_it_cannot_give)
{
    REFUSED(DAYS, "window=7d", "invalid_option", "needs a step");
    REFUSED(DAYS, "step=0d", "invalid_option", "above 0");
    REFUSED(DAYS, "step=1d&fields=curves.roc", "invalid_option", "not a number of each step");
    REFUSED(DAYS, "step=1d&fields=rows_dropped", "invalid_option", "not a number of each step");
    REFUSED(DAYS, "step=1d&fields=auroc_ovo", "invalid_option", "multiclass");
    REFUSED(DAYS, "step=1d&top_k=2", "invalid_option", "top_k");
    REFUSED(DAYS, "time=now", "invalid_option", "stored batch");
    REFUSED(DAYS, "step=1s", "limit_exceeded", "--max-steps");
}

Test(series, limits_count_each_window)
{
    limits bounds = limits_default();
    exchange request = {.body = DAYS, .query = "step=1d&window=3d&fields=auroc", .limits = &bounds};
    bounds.most[LIMIT_series_scores] = 8;
    bounds.most[LIMIT_series_values] = 6;
    expect_reply(request, "{'series.rows':[2,2,4]}");
    bounds.most[LIMIT_series_values]--;
    expect_reply(request, "{'status':413,'detail':'~--max-series-values'}");
    bounds.most[LIMIT_series_values]++;
    bounds.most[LIMIT_series_scores]--;
    expect_reply(request, "{'status':413,'detail':'~--max-series-scores'}");
}

static constexpr instant NEW_YEAR = 1798761600000;

/* The rows of a range, out of 600 in no order of time. */
static char *rows_within(time_range range, bool many_classes)
{
    char *body;
    size_t length;
    FILE *out = open_memstream(&body, &length);
    unsigned short seed[3] = {1, 2, 3};
    fputs(many_classes ? "y,p0,p1,p2,weights,groups,times\n" : "y,p0,weights,groups,times\n", out);
    for (int row = 0; row < 600; row++) {
        const instant when = NEW_YEAR + nrand48(seed) % 200 * HOUR_MS;
        const long truth = nrand48(seed) % (2 + many_classes), weight = 1 + nrand48(seed) % 3;
        const double score = (double)(nrand48(seed) % 40 + (truth == !many_classes ? 20 : 0)) / 64;
        if (when < range.from || when >= range.to)
            continue;
        fprintf(out, "%ld,%g,", truth, score);
        if (many_classes)
            fprintf(out, "%.9g,%.9g,", (1 - score) / 4, 3 * (1 - score) / 4);
        fprintf(out, "%ld,%d,%s\n", weight, row % 2, instant_format(when).text);
    }
    fclose(out);
    return body;
}

static void expect_step(json_t *series, size_t step, json_t *report)
{
    static const char *const paths[] = {"rows", "auroc", "auprc", "metrics.mcc",
                                        "averages.macro.f1"};
    for (size_t i = 0; i < countof(paths); i++)
        cr_expect(json_equal(json_array_get(json_object_get(series, paths[i]), step),
                             json_at(report, paths[i])),
                  "%s in step %zu", paths[i], step);
}

Test(series, steps_are_reports_on_their_rows)
{
    for (int many = 0; many < 2; many++) {
        char *all = rows_within((time_range){START_OF_TIME, END_OF_TIME}, many);
        json_t *reply = send_for_json((exchange){
            .body = all,
            .query =
                "scores=p*&step=1d&window=60h&fields=auroc,auprc,metrics.mcc,averages.macro.f1"});
        cr_assert_eq(json_array_size(json_at(reply, "series.time")), 9);
        for (size_t step = 0; step < 9; step++) {
            const instant end = NEW_YEAR + (instant)(step + 1) * DAY_MS;
            char *some = rows_within((time_range){end - 60 * HOUR_MS, end}, many);
            json_t *report = send_for_json((exchange){.body = some, .query = "scores=p*"});
            expect_step(json_at(reply, "series"), step, report);
            expect_step(json_at(reply, "groups.1.series"), step, json_at(report, "groups.1"));
            json_decref(report);
            free(some);
        }
        json_decref(reply);
        free(all);
    }
}

Test(series, survives_every_failed_allocation)
{
    static const char *const queries[] = {"step=1d&window=2d&groups=site",
                                          "step=1d&format=html&fields=classes.recall",
                                          "step=1d&format=text&groups=site"};
    for (size_t i = 0; i < countof(queries); i++) {
        exchange request = {.body = DAYS "1,0.7,2027-01-01,a\n", .query = queries[i]};
        char *expected = send_request(&request);
        for (size_t count = request.allocations; request.failing_allocation++ < count;) {
            char *reply = send_request(&request);
            cr_expect(strstr(reply, "overloaded") || !strcmp(reply, expected), "%s", reply);
            free(reply);
        }
        free(expected);
    }
}
