/* The parts of a request's target. */
#include "server/http/target.h"

#include <string.h>
#include <strings.h>

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

target_parts split_target(const char *target)
{
    if (!starts_with(target, "http://") && !starts_with(target, "https://"))
        return (target_parts){.path = target, .path_length = strcspn(target, "?")};
    const char *host = strchr(target, ':') + strlen("://");
    size_t host_length = strcspn(host, "/?");
    const char *path = host[host_length] == '/' ? host + host_length : "/";
    return (target_parts){host, host_length, path, strcspn(path, "?")};
}
