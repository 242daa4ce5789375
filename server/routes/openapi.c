/* GET /openapi.json: the specification. */
#include "api/openapi.h"
#include "server/routes/handlers.h"

bool route_openapi(request *req)
{
    document *out = reply_begin(&req->reply, 200, "application/json");
    document_text(out, openapi_json);
    return true;
}
