/* A body passes through a chain of stages, such as gzip, then multipart, then text. */
#pragma once

#include <stddef.h>

typedef struct stage stage;
struct stage {
    bool (*feed)(stage *self, const char *bytes, size_t length);
    bool (*finish)(stage *self);
    void (*close)(stage *self); /* also closes the stages after it; may be NULL */
};

static inline void stage_close(stage *self)
{
    if (self && self->close)
        self->close(self);
}
