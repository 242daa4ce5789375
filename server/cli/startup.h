/* From settings to a service that is ready for requests. */
#pragma once

#include "server/http/service.h"

/* Checks `shared->settings`, the one field that is set, and makes the rest. It erases the token
 * where it was given. Close it even after a failure. */
[[nodiscard]] bool service_open(service *shared, problem *failure);
void service_close(service *shared);
