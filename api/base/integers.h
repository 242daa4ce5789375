/* Small steps on whole numbers that C leaves to each program. */
#pragma once

#include <stdint.h>
#include <string.h>

static inline size_t lesser_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Of 1, 2, 4 or 8 bytes, which need no alignment. Each size has a variable of its own, since GCC
 * makes no vector code of a partly filled one. */
[[gnu::always_inline]] static inline uint64_t load_unsigned(const char *at, size_t size)
{
#define LOADED(type) (*(type *)memcpy(&(type){}, at, sizeof(type)))
    return size == sizeof(uint32_t)   ? LOADED(uint32_t)
           : size == sizeof(uint64_t) ? LOADED(uint64_t)
           : size == sizeof(uint16_t) ? LOADED(uint16_t)
                                      : LOADED(uint8_t);
#undef LOADED
}
