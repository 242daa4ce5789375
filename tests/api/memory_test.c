/* Fails each allocation of a request in turn. The reply must be a 503, or else unchanged. */
#include "tests/api/exchange.h"

#include <string.h>

static void fail_each_allocation(exchange request)
{
    char *clean = send_request(&request);
    size_t allocations = request.allocations, refusals = 0;
    cr_assert(!strstr(clean, "urn:cutline:problem"), "%s", clean);
    for (size_t i = 1; i <= allocations; i++) {
        request.failing_allocation = i;
        char *reply = send_request(&request);
        bool refused = strstr(reply, "\"status\":503") != nullptr;
        refusals += refused;
        cr_assert(refused || strcmp(reply, clean) == 0, "allocation %zu gave %s", i, reply);
        free(reply);
    }
    cr_expect_gt(refusals, allocations / 2);
    free(clean);
}

Test(memory, binary_with_groups_and_intervals)
{
    fail_each_allocation((exchange){
        .body =
            "{'labels':['é','b','é'],'scores':[0.9,0.2,0.4],'groups':['y','x','x'],'positive':'é'}",
        .query = "bootstrap=4&positive=é&classes=b,é&classes=b,é"});
}

Test(memory, two_columns_of_logits)
{
    fail_each_allocation((exchange){.body = "{'labels':[1,1],'scores':[[5,3],[0,1]]}",
                                    .query = "transform=softmax&positive=0"});
}

Test(memory, named_columns_as_text)
{
    fail_each_allocation(
        (exchange){.body = "y,p_a,p_b,p_c,groups\nb,0,1,0,1\na,0,0,1,2\n",
                   .query = "scores=p_c&scores=p_a,p_b&cost_ratio=1,2&cost_ratio=3&format=text"});
}

Test(memory, one_hot_rows_in_another_order)
{
    fail_each_allocation((exchange){.body = "a,b,c,pred\n1,0,0,a\n0,0,1,b\n",
                                    .query = "labels=a,b,c&classes=c,b,a"});
}

Test(memory, multilabel)
{
    fail_each_allocation((exchange){
        .body = "{'labels':[[1,1],[0,1]],'scores':[[1,0],[0,1]],'threshold':[0.2,0.3]}"});
}

Test(memory, a_comparison)
{
    exchange request = {.body = "{'labels':[0,1],'scores':{'a':[0,2],'b':[1,0]}}",
                        .comparing = true};
    fail_each_allocation(request);
    request.query = "format=text";
    fail_each_allocation(request);
}
