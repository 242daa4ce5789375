/* Memory that is charged to an account: small blocks from malloc, large ones from huge pages. */
#pragma once

#include "server/resources/budget.h"
#include "server/resources/pages.h"

/* Blocks of this size and more get pages of their own. */
constexpr size_t LARGE_BLOCK = HUGE_PAGE / 2;

/* As cutline_runtime's `reallocate`. */
[[nodiscard]] void *reallocate_charged(account *owner, page_cache *cache, void *block, size_t size);
