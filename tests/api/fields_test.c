/* The `fields` option: what a reply keeps, and that leaving parts out changes no value. */
#include "api/report/fields/schema.h"
#include "tests/api/exchange.h"

#include <stdcountof.h>
#include <stdio.h>

#define ROWS "'labels':[1,1,0,1,0,0,1,0,0,0],'scores':[0.95,0.85,0.8,0.7,0.55,0.45,0.4,0.3,0.2,0.1]"
#define GROUPS "'groups':['a','b','a','b','a','b','a','b','a','b']"
#define CLASS_SCORES                                                                               \
    "'scores':[[0.6,0.3,0.1],[0.5,0.1,0.4],[0.2,0.7,0.1],[0.1,0.2,0.7],[0.45,0.4,0.15],[0.3,0.3,"  \
    "0.4],[0.2,0.5,0.3]],'groups':[1,1,1,1,2,2,2]"
#define MODELS                                                                                     \
    "{'labels':[0,0,1,0,1,1],'groups':[1,2,1,2,1,2],'scores':{'old':[0.1,0.6,0.4,0.3,0.2,0.9],'"   \
    "new':[0.2,0.6,0.5,0.1,0.7,0.8]}}"

static void expect_text(const char *body, const char *query, const char *expected)
{
    char *reply = send_request(&(exchange){.body = body, .query = query});
    cr_expect_str_eq(reply, expected);
    free(reply);
}

Test(fields, keep_their_nesting_and_nothing_else)
{
    expect_text("{" ROWS "}", "fields=recommended.threshold,rows",
                "{\"rows\":10,\"recommended\":{\"threshold\":0.85},\"warnings\":[]}\n");
    expect_text("{" ROWS "," GROUPS "}", "fields=groups.positives",
                "{\"warnings\":[],\"groups\":[{\"group\":\"a\",\"positives\":2,\"warnings\":[]},"
                "{\"group\":\"b\",\"positives\":2,\"warnings\":[]}]}\n");
    EXPECT("{" ROWS ",'fields':['classes.f1']}", nullptr,
           "{'classes.1.label':1,'classes.1.recall':'(absent)','auroc':'(absent)'}");
}

Test(fields, default_stands_for_the_usual_report)
{
    expect_same_reply((exchange){.body = "{" ROWS "," GROUPS "}", .query = "fields=default,auroc"},
                      (exchange){.body = "{" ROWS "," GROUPS "}"});
    EXPECT("{" ROWS "}", "fields=default,rows_dropped", "{'rows_dropped':0,'metrics.tp':3}");
}

Test(fields, keep_only_the_warnings_that_concern_them)
{
    const char *ranks = "{'labels':[0,1,0,1],'scores':[40,55,50,45],'groups':[1,1,2,2]}";
    EXPECT(ranks, "fields=auroc", "{'warnings':[]}");
    EXPECT(ranks, "fields=log_loss",
           "{'warnings.0.code':'not_probabilities','warnings.1':'(absent)'}");
    EXPECT(ranks, "fields=metrics.f1", "{'warnings.0.code':'threshold_fitted'}");
    EXPECT(ranks, "fields=auroc,groups.log_loss",
           "{'warnings':[],'groups.1.warnings.0.code':'not_probabilities','groups.1.warnings.1':'("
           "absent)'}");
    EXPECT(ranks, "fields=warnings", "{'warnings.1.code':'threshold_fitted','auroc':'(absent)'}");
    EXPECT("{'labels':[0,1],'predictions':[0,1]}", "fields=metrics.f1", "{'warnings':[]}");
    EXPECT("{'labels':[0,1],'predictions':[0,1]}", "fields=auroc,curves.roc",
           "{'auroc':null,'curves.roc':null,'warnings.0.code':'no_scores'}");
}

Test(fields, that_do_not_exist_are_refused_with_the_cause)
{
    REFUSED("{" ROWS "}", "fields=metrics.recal", "invalid_option", "metrics.recall");
    REFUSED("{" ROWS "}", "fields=recall", "invalid_option", "metrics.recall");
    REFUSED("{" ROWS "}", "fields=auroc.low", "invalid_option", "not in the report");
    REFUSED("not read", "fields=aurok", "invalid_option", "auroc");
    REFUSED("{" ROWS "}", "fields=auroc_ovo", "invalid_option", "needs a multiclass task");
    REFUSED("{" ROWS "}", "fields=groups.auroc", "invalid_option", "needs the option groups");
    REFUSED("{" ROWS "}", "fields=intervals.auprc&confidence=0.9", "invalid_option",
            "option bootstrap");
    REFUSED("{" ROWS "}", "fields=auroc&format=svg", "invalid_option", "plot");
    expect_reply((exchange){.body = MODELS, .query = "fields=auroc", .comparing = true},
                 "{'status':400,'detail':'~models.auroc'}");
}

Test(fields, are_listed_by_path_in_text)
{
    expect_text("{" ROWS "," GROUPS "}", "fields=recommended.threshold,groups.rows&format=text",
                "recommended.threshold: 0.85\ngroups.a.rows: 5\ngroups.b.rows: 5\n");
}

/* Whether `whole` has each value of `part` at the same place. */
static bool holds(json_t *whole, json_t *part)
{
    const char *name;
    json_t *member;
    json_object_foreach(part, name,
                        member) if (strcmp(name, "warnings") != 0 && json_object_get(whole, name) &&
                                    !holds(json_object_get(whole, name), member)) return false;
    for (size_t i = 0; i < json_array_size(part); i++)
        if (!holds(json_array_get(whole, i), json_array_get(part, i)))
            return false;
    return json_is_object(part)  ? json_is_object(whole)
           : json_is_array(part) ? json_array_size(part) == json_array_size(whole)
                                 : json_equal(whole, part);
}

/* Asks for each field alone, and returns how many exist. */
static size_t ask_for_each(exchange request, const field *members, const char *parent)
{
    size_t found = 0;
    for (const field *next = members; next && next->name; next++) {
        char path[128], query[512];
        snprintf(path, sizeof path, "%s%s%s", parent, *parent ? "." : "", next->name);
        exchange asking = request;
        asking.query = query;
        snprintf(query, sizeof query, "%s&fields=%s", request.query, path);
        json_t *part = send_for_json(asking);
        if (!json_object_get(part, "detail")) {
            snprintf(query, sizeof query, "%s&fields=default,%s", request.query, path);
            json_t *whole = send_for_json(asking);
            cr_expect(holds(whole, part), "%s differs when it is asked for alone", query);
            json_decref(whole);
            found += 1 + ask_for_each(request, field_members(next), path);
        }
        json_decref(part);
    }
    return found;
}

Test(fields, have_the_same_values_alone_as_in_the_whole_report)
{
    static const exchange requests[] = {
        {.body = "{" ROWS "," GROUPS "}", .query = "bootstrap=20&min_recall=0.2&assurance=0.5"},
        {.body = "{" ROWS "," GROUPS "}", .query = "transform=sigmoid&confidence=0.9"},
        {.body = "{'labels':[0,1,0,1,1],'scores':[40,55,50,45,60]}", .query = "confidence=0.9"},
        {.body = "{'labels':[0,2,1,2,1,0,2]," CLASS_SCORES "}", .query = "bootstrap=20&top_k=2"},
        {.body = "{'labels':[[1,1,0],[0,0,1],[0,1,0],[1,0,1],[1,1,0],[0,0,1],[0,1,1]]," CLASS_SCORES
                 "}",
         .query = "confidence=0.9"},
        {.body = MODELS, .query = "confidence=0.9", .comparing = true}};
    for (size_t i = 0; i < countof(requests); i++)
        cr_expect_gt(ask_for_each(requests[i], schema_root(requests[i].comparing)->members, ""),
                     100);
}
