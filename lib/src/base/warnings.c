#include "base/warnings.h"

const char *cutline_warning_code(cutline_warning warning)
{
    switch (warning) {
#define X(name, code, message)                                                                     \
    case CUTLINE_WARN_##name:                                                                      \
        return code;
        CUTLINE_WARNINGS(X)
#undef X
    default:
        return nullptr;
    }
}

const char *cutline_warning_message(cutline_warning warning)
{
    switch (warning) {
#define X(name, code, message)                                                                     \
    case CUTLINE_WARN_##name:                                                                      \
        return message;
        CUTLINE_WARNINGS(X)
#undef X
    default:
        return nullptr;
    }
}
