#include "api/openapi.h"

const char openapi_json[] = {
#embed "openapi.json" suffix(, 0)
};
