/* Every shape of batch with every pair of options: the reply is a report or a client's error, and
 * the text writer agrees with the JSON one about which. */
#include "tests/api/exchange.h"

#include <stdcountof.h>
#include <stdio.h>
#include <string.h>

static const char *const labels[] = {
    "[0,1]",         "[1,1]",         "['a','b']",        "[2,true]",
    "[[1,0],[0,1]]", "[[1,1],[0,0]]", "[[0,0,1],[0,1,0]]"};
static const char *const outputs[] = {
    "'scores':[0.2,7]",
    "'scores':[[0.5,0.5],[0,1]],'groups':[1,2],'weights':[0,1]",
    "'scores':[[1,0,0],[0,3,0]],'predictions':[1,0]",
    "'predictions':['a',1],'groups':[1,2]",
    "'predictions':[[0,1],[1,0]]",
};
static const char *const choices[] = {
    "beta=1",        "task=binary", "task=multiclass", "task=multilabel",   "positive=1",
    "positive=b",    "classes=1,0", "classes=b,a,1",   "transform=softmax", "cost_ratio=1,2",
    "threshold=0,1", "bootstrap=2", "top_k=2"};

static bool is_reported(const char *body, const char *first, const char *second)
{
    char query[128];
    snprintf(query, sizeof query, "%s&%s", first, second);
    json_t *reply = send_for_json((exchange){.body = body, .query = query});
    json_int_t status = json_integer_value(json_at(reply, "status"));
    bool reported = json_at(reply, "metrics.accuracy") != nullptr;
    if (!reported && status != 400 && status != 422)
        cr_expect_fail("%s ? %s gives status %d", body, query, (int)status);
    json_decref(reply);
    if (!reported)
        return false;

    snprintf(query, sizeof query, "%s&%s&format=text", first, second);
    char *text = send_request(&(exchange){.body = body, .query = query});
    cr_expect(strstr(text, "Accuracy") && !strstr(text, "nan"), "%s ? %s\n%s", body, query, text);
    free(text);
    return true;
}

Test(combinations, each_gives_a_report_or_a_refusal)
{
    size_t reports = 0;
    for (size_t shape = 0; shape < countof(labels) * countof(outputs); shape++) {
        char body[256];
        snprintf(body, sizeof body, "{'labels':%s,%s}", labels[shape % countof(labels)],
                 outputs[shape / countof(labels)]);
        for (size_t i = 0; i < countof(choices); i++)
            for (size_t j = 0; j <= i; j++)
                reports += is_reported(body, choices[i], choices[j]);
    }
    cr_expect_gt(reports, 100);
}
