/* Weighted lists in headers, by RFC 9110 section 12. */
#include "server/http/negotiation.h"

#include "api/base/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* A shorter body crosses a local network in less time than compressing it takes. */
static constexpr size_t SHORTEST_COMPRESSED = 64 << 10;

typedef enum closeness : unsigned char { UNMENTIONED, BY_WILDCARD, BY_FAMILY, BY_NAME } closeness;

typedef struct preference {
    closeness match;
    double weight;
} preference;

static closeness closeness_to(const char *range, size_t length, const char *name)
{
    if (length == strcspn(name, ";") && strncasecmp(range, name, length) == 0)
        return BY_NAME;
    if (length == 0 || range[length - 1] != '*')
        return UNMENTIONED;
    if (range[0] == '*')
        return BY_WILDCARD;
    return strncasecmp(range, name, length - 1) == 0 ? BY_FAMILY : UNMENTIONED;
}

static double weight_of(const char *item, const char *end)
{
    double weight = 1;
    while ((item = memchr(item, ';', (size_t)(end - item)))) {
        item += 1 + strspn(item + 1, " \t");
        if (strncasecmp(item, "q=", 2) == 0 && !number_parse(item + 2, end, &weight))
            weight = 1;
    }
    return fmin(weight, 1);
}

/* The closest mention of `name` decides. */
static preference preference_for(const char *list, const char *name)
{
    preference found = {UNMENTIONED, 0};
    while (list && *(list += strspn(list, ", \t"))) {
        const char *end = strchrnul(list, ',');
        closeness match = closeness_to(list, strcspn(list, ",; \t"), name);
        if (match > found.match)
            found = (preference){match, weight_of(list, end)};
        list = end;
    }
    return found;
}

size_t preferred_type(const char *accept, const char *const *types, size_t count)
{
    /* Java's HttpURLConnection begins so unless it is told otherwise, whatever the program wants.
     */
    static const char java_default[] = "text/html, image/gif, image/jpeg, *";
    if (accept && strncasecmp(accept, java_default, strlen(java_default)) == 0)
        return 0;

    size_t chosen = 0;
    preference best = {BY_NAME, 0};
    for (size_t i = 0; i < count; i++) {
        preference next = preference_for(accept, types[i]);
        if (next.weight > best.weight || (next.weight == best.weight && next.match > best.match)) {
            chosen = i;
            best = next;
        }
    }
    return chosen;
}

bool gzip_is_preferred(const char *accept_encoding, size_t length, bool over_loopback)
{
    if (preference_for(accept_encoding, "gzip").weight <= 0)
        return false;
    preference plain = preference_for(accept_encoding, "identity");
    bool plain_refused = plain.match != UNMENTIONED && plain.weight <= 0;
    return plain_refused || (!over_loopback && length >= SHORTEST_COMPRESSED);
}
