/* Who may call: the bearer token, and pages from other origins. */
#pragma once

#include "server/http/request.h"

/* Passes every request if no token is set. */
[[nodiscard]] bool check_token(request *req);

/* Whether `origin`, which may be NULL, is in --cors-origins. */
bool origin_is_listed(const settings *chosen, const char *origin);

/* Refuses a list with an entry that no browser would send. */
[[nodiscard]] bool check_origin_list(const settings *chosen, problem *failure);

/* A browser's question, without the token, whether a page may make a request. */
bool is_preflight(const request *req, const char *method);
[[nodiscard]] bool answer_preflight(request *req, const char *path);
