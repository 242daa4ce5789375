#include "base/warnings.h"

static const struct {
    cutline_parts parts;
    const char *code, *message;
} WARNINGS[] = {
#define X(name, code, parts, message) {parts, code, message},
    CUTLINE_WARNINGS(X)
#undef X
};

const char *cutline_warning_code(cutline_warning warning)
{
    return (unsigned)warning < CUTLINE_WARNING_COUNT ? WARNINGS[warning].code : nullptr;
}

const char *cutline_warning_message(cutline_warning warning)
{
    return (unsigned)warning < CUTLINE_WARNING_COUNT ? WARNINGS[warning].message : nullptr;
}

cutline_parts cutline_warning_parts(cutline_warning warning)
{
    return (unsigned)warning < CUTLINE_WARNING_COUNT ? WARNINGS[warning].parts : 0;
}

cutline_warnings cl_warnings_concerning(cutline_parts parts)
{
    cutline_warnings warnings = 0;
    for (size_t index = 0; index < CUTLINE_WARNING_COUNT; index++)
        warnings |= (cutline_warnings)((WARNINGS[index].parts & parts) != 0) << index;
    return warnings;
}
