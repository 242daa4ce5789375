/* The text of api/openapi.json. */
#pragma once

extern const char openapi_json[];
