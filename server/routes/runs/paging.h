/* Lists that come in pages, by name. */
#pragma once

#include "server/http/request.h"

/* All zero is the first page, of the usual length. */
typedef struct paging {
    const char *after; /* the request's own text, or NULL */
    uint64_t limit;
} paging;

bool is_paging_option(const char *name);
[[nodiscard]] bool paging_set(request *req, paging *page, const char *name, const char *value);

uint64_t paging_limit(const paging *page);

static inline const char *paging_after(const paging *page)
{
    return page->after ? page->after : "";
}

/* Closes the list and the reply. `last_name` is NULL on the last page. */
[[nodiscard]] bool paging_finish(request *req, const char *last_name);

/* Returns false. */
bool refuse_repeated_option(request *req, const char *name);
