/* Who may call: the holder of the bearer token, or the server's own user. */
#pragma once

#include "server/http/request.h"

/* Passes every request if no token is set. */
[[nodiscard]] bool check_token(request *req);

/* Whether the caller may touch stored data: by the token, which check_token has seen, or where
 * there is none, by being the server's own user on its own machine. */
[[nodiscard]] bool check_data_access(request *req);
