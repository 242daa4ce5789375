/* Each endpoint has a file of its own, and a row in routes.c. */
#pragma once

#include "server/http/route.h"

route_handler route_evaluate;
route_handler route_health, route_ready, route_metrics, route_openapi;
route_handler route_page, route_web_file;
