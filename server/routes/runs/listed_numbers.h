/* The numbers that `fields` adds to a run in the list of runs. */
#pragma once

#include "server/http/request.h"
#include "server/store/sql.h"

/* Whether the name is one of the list's own options, and not one for the reports. */
bool is_listing_option(const char *name);

/* Refuses options that no run could be listed with, and says whether there are numbers to list. */
[[nodiscard]] bool listed_numbers_check(request *req, bool *wanted);

/* Appends them to the reply as members, each after a comma. A run that cannot be evaluated gets
 * nulls and an `error`, so that it hides no other run. */
[[nodiscard]] bool listed_numbers_write(request *req, connection *db, const char *run_name);
