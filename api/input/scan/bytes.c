#include "api/input/scan/bytes.h"

static size_t count_portable(const char *at, const char *end, unsigned char wanted)
{
    constexpr int STEP = 64;
    constexpr int MOST_STEPS = 63; /* so that no lane counts past 255 */
    size_t count = 0;
    while (end - at >= STEP) {
        byte_vector lanes = {};
        for (int i = 0; i < MOST_STEPS && end - at >= STEP; i++, at += STEP)
            lanes -=
                (byte_vector)((bytes_load(at) == wanted) + (bytes_load(at + 16) == wanted) +
                              (bytes_load(at + 32) == wanted) + (bytes_load(at + 48) == wanted));
        for (int i = 0; i < 16; i++)
            count += lanes[i];
    }
    for (; at < end; at++)
        count += (unsigned char)*at == wanted;
    return count;
}

static size_t list_portable(const char *at, const char *end, unsigned char wanted,
                            const char **found, size_t most)
{
    size_t count = 0;
    while (count < most && at < end && (at = memchr(at, wanted, (size_t)(end - at))))
        found[count++] = ++at;
    return count;
}

#ifdef BYTES_SSE2
#include <immintrin.h>

AVX2 static size_t count_avx2(const char *at, const char *end, unsigned char wanted)
{
    size_t count = 0;
    for (; end - at >= 64; at += 64)
        count += (size_t)__builtin_popcountll(bytes_where_in_64(at, wanted));
    return count + count_portable(at, end, wanted);
}

AVX2 static size_t list_avx2(const char *at, const char *end, unsigned char wanted,
                             const char **found, size_t most)
{
    size_t count = 0;
    for (; at < end && count < most; at += 64) {
        uint64_t marks = bytes_where_in_64(at, wanted);
        const char **out = found + count;
        count += (size_t)__builtin_popcountll(marks);
        do { /* four, wanted or not, since a branch on their number would be a guess */
            for (int i = 0; i < 4; i++, marks = _blsr_u64(marks)) {
                const char *place = at + 1 + _tzcnt_u64(marks);
                /* Packing these into a vector costs more than it saves. */
                __asm__("" : "+r"(place));
                *out++ = place;
            }
        } while (marks);
    }
    while (count > 0 && found[count - 1] > end)
        count--;
    return count < most ? count : most;
}
#endif

size_t bytes_list(const char *at, const char *end, unsigned char wanted, const char **found,
                  size_t most)
{
    return BYTES_FASTEST(list_avx2, list_portable)(at, end, wanted, found, most);
}

size_t bytes_count(const char *at, const char *end, unsigned char wanted)
{
    return BYTES_FASTEST(count_avx2, count_portable)(at, end, wanted);
}
