/* From a method and a path to a row of the route table. */
#pragma once

#include "server/http/route.h"

/* `path` is still percent-encoded, so that an encoded slash is part of a name. It is cut up and
 * decoded in place for req->parameters. NULL after a 404 or a 405. */
const route *find_route(request *req, const char *method, char *path);

constexpr size_t METHOD_LIST_SIZE = 64;

/* The methods that `path` answers, as in an Allow header. Fails with a 404 if there are none. */
[[nodiscard]] bool list_methods(request *req, const char *path, char methods[METHOD_LIST_SIZE]);
