/* A zlib stream whose memory comes from a context. */
#pragma once

#include "api/base/context.h"

#define ZLIB_CONST
#include <zlib.h>

/* As the window bits of inflateInit2 and deflateInit2, this chooses the gzip wrapper. */
constexpr int ZLIB_GZIP = 16 + MAX_WBITS;

/* Ready for either of those two. */
z_stream zlib_stream(context *ctx);
