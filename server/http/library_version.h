/* What libmicrohttpd 1.0 added. It has the same library name as 0.9, so one executable meets both,
 * and the choice is made as it runs. */
#pragma once

#include <microhttpd.h>
#include <string.h>

/* MHD_RF_HEAD_ONLY_RESPONSE and MHD_OPTION_ALLOW_BIN_ZERO_IN_URI_PATH, which 0.9's header lacks. */
constexpr unsigned MICROHTTPD_HEAD_ONLY_RESPONSE = 1 << 4;
constexpr unsigned MICROHTTPD_ALLOW_NUL_IN_PATH = 43;

static inline bool microhttpd_is_at_least(const char *version)
{
    return strverscmp(MHD_get_version(), version) >= 0;
}
