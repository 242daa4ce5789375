/* PUT /v1/runs/{run}/batches/{batch} and POST /v1/runs/{run}/batches: store a batch. */
#include "server/routes/runs/routes.h"

#include "api/output/json_syntax.h"
#include "server/runs/option_scope.h"
#include "server/runs/save.h"
#include "server/store/run.h"

#include <inttypes.h>

static bool borrow_run_options(connection *db, void *argument)
{
    request *req = argument;
    run whole = {.name = req->parameters[0]};
    const bool done =
        run_find(db, &whole) &&
        (!whole.id || run_options_lend(db->ctx, whole.options, evaluator_options(req->evaluator)));
    run_free(db->ctx, &whole);
    return done;
}

bool admit_batch(request *req)
{
    evaluator_read_for_storing(req->evaluator);
    return admit_to_runs(req) && options_suit_batch(&req->ctx, evaluator_options(req->evaluator)) &&
           store_glance(&req->ctx, req->service->runs, borrow_run_options, req);
}

/* Takes the receipt's memory before the batch is stored. A 503 after that would invite the client
 * to send it again, and a POST would then count twice. */
static bool begin_receipt(document *out, const submission *sent)
{
    document_text(out, "{\"run\":");
    write_json_string(out, sent->run_name);
    return !out->failed;
}

static void finish_receipt(document *out, const submission *sent)
{
    document_text(out, ",\"batch\":");
    write_json_string(out, sent->batch_name);
    document_printf(
        out, ",\"rows\":%zu,\"rows_dropped\":%zu,\"run_batches\":%" PRIu64 ",\"run_rows\":%" PRIu64,
        table_rows_sent(sent->batch), sent->batch->rows_dropped, sent->run_batches, sent->run_rows);
    if (sent->expired.batches > 0)
        document_printf(out, ",\"batches_expired\":%" PRIu64, sent->expired.batches);
    document_text(out, "}\n");
}

bool route_store_batch(request *req)
{
    submission sent = {
        .run_name = req->parameters[0],
        .batch_name = req->parameters[1],
        .batch = evaluator_table(req->evaluator),
        .chosen = evaluator_options(req->evaluator),
        .preconditions = preconditions_of(req),
    };
    /* The body may have brought more options. */
    if (!options_suit_batch(&req->ctx, evaluator_options(req->evaluator)) ||
        !begin_receipt(&req->reply.body, &sent) ||
        !save_batch(&req->ctx, req->service->runs, &sent))
        return false;
    finish_receipt(reply_begin(&req->reply, sent.replaced ? 200 : 201, "application/json"), &sent);
    return true;
}
