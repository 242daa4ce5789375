/* What pages from other origins may do through their visitors' browsers. */
#pragma once

#include "server/http/request.h"

/* Whether `origin`, which may be NULL, is in --cors-origins. */
bool origin_is_listed(const settings *chosen, const char *origin);

/* Refuses a list with an entry that no browser would send. */
[[nodiscard]] bool check_origin_list(const settings *chosen, problem *failure);

bool comes_from_listed_page(const request *req);

/* Refuses what the browser says that an unlisted page asked for. A navigation replaces that page,
 * which so never sees the reply. */
[[nodiscard]] bool check_fetch_site(request *req, bool allow_navigation);

/* A browser's question, without the token, whether a page may make a request. */
bool is_preflight(const request *req, const char *method);
[[nodiscard]] bool answer_preflight(request *req, const char *path);
