/* Reads the numbers that programs print, with no branch that depends on their digits. Whatever it
 * cannot round with certainty goes to number_parse, so the two always agree. */
#ifndef API_INPUT_DECIMAL_H
#define API_INPUT_DECIMAL_H

#include "api/input/bytes.h"

enum {
    DECIMAL_NO_MARK = 256,     /* equals no byte: only whole numbers are read */
    DECIMAL_MAX_FRACTION = 24, /* digits after the mark */
    DECIMAL_MIN_EXPONENT = -64,
    DECIMAL_MAX_EXPONENT = 15
};

typedef struct notation {
    short mark;  /* '.', ',' or DECIMAL_NO_MARK */
    bool strict; /* JSON's grammar, which has no +1, 01, .5 or 1. */
} notation;

/* The leading 64 bits of each power of ten, from DECIMAL_MIN_EXPONENT up. */
extern const uint64_t decimal_powers[DECIMAL_MAX_EXPONENT - DECIMAL_MIN_EXPONENT + 1];
/* Ten to each power, or 0 where that overflows. */
extern const uint64_t decimal_shifts[DECIMAL_MAX_FRACTION + 1];

const char *decimal_read_slowly(const char *at, int mark, double *value);

/* The value of the `count` digits before `end`: the last 16 of them, and in `high` the others. */
ALWAYS_INLINE uint64_t decimal_digits(const char *end, unsigned count, uint64_t *high)
{
#ifdef BYTES_SSE2
    static const unsigned char edge[2 * DECIMAL_MAX_FRACTION] = {[DECIMAL_MAX_FRACTION] = 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15,
                                                                 15};
    __m128i halves[2] = {(__m128i)(bytes_load(end - 24) & bytes_load(edge + count)),
                         (__m128i)(bytes_load(end - 16) & bytes_load(edge + count + 8))};
    for (int i = 0; i < 2; i++) {
        __m128i twos = _mm_srli_epi16(_mm_mullo_epi16(halves[i], _mm_set1_epi16(10 << 8 | 1)), 8);
        halves[i] = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
    }
    __m128i fours = _mm_packs_epi32(halves[0], halves[1]);
    __v4su eights = (__v4su)_mm_madd_epi16(fours, _mm_set1_epi32(1 << 16 | 10000));
    *high = eights[0];
    return eights[2] * UINT64_C(100000000) + eights[3];
#else
    uint64_t low = 0;
    for (*high = 0; count > 16; count--)
        *high = *high * 10 + (uint64_t)(*(end - count) - '0');
    for (; count > 0; count--)
        low = low * 10 + (uint64_t)(*(end - count) - '0');
    return low;
#endif
}

/* digits x 10^exponent, after Eisel and Lemire. The truncated product is short by less than 2,
 * so where adding 2 gives the same double, that double is the nearest. */
ALWAYS_INLINE bool decimal_round(uint64_t digits, int exponent, bool negative, double *value)
{
    if (RARELY(exponent < DECIMAL_MIN_EXPONENT || exponent > DECIMAL_MAX_EXPONENT))
        return false;
    int shift = __builtin_clzll(digits | 1);
    __extension__ unsigned __int128 product =
        (unsigned __int128)(digits << shift) * decimal_powers[exponent - DECIMAL_MIN_EXPONENT];
    int64_t floor = (int64_t)(product >> 65);
    double rounded = (double)floor;
    if (RARELY(rounded < (double)(floor + (digits ? 2 : 0))))
        return false;

    int binary_exponent = (exponent * 217706 >> 16) + 2 - shift; /* 217706 / 2^16 is log2(10) */
    uint64_t scale_bits = (uint64_t)negative << 63 | (uint64_t)(1023 + binary_exponent) << 52;
    double scale;
    memcpy(&scale, &scale_bits, sizeof scale);
    *value = rounded * scale;
    return true;
}

/* The end of the finite number at `start`, or NULL. Needs BYTES_MARGIN on both sides. */
ALWAYS_INLINE const char *decimal_read(const char *start, notation style, double *value)
{
    bool negative = *start == '-';
    const char *at = start + negative;
    if (RARELY(!bytes_is_digit(*at)))
        goto unusual;
    uint64_t digits = (uint64_t)(*at++ - '0');
    unsigned count = 1;
    if (RARELY(bytes_is_digit(*at))) {
        if (digits == 0)
            goto unusual;
        for (; bytes_is_digit(*at); count++)
            digits = digits * 10 + (uint64_t)(*at++ - '0');
    }

    int exponent = 0;
    bool overflows = count > 19;
    if ((unsigned char)*at == style.mark) {
        unsigned places = bytes_leading_digits(++at);
        if (RARELY(places == 0))
            goto unusual;
        if (RARELY(places > DECIMAL_MAX_FRACTION))
            return decimal_read_slowly(start, style.mark, value);
        at += places;
        uint64_t high, low = decimal_digits(at, places, &high);
        overflows |= (count + places > 19) & ((digits != 0) | (high >= 1844));
        digits = digits * decimal_shifts[places] + high * UINT64_C(10000000000000000) + low;
        exponent = -(int)places;
    }

    if ((*at | 0x20) == 'e') {
        bool down = at[1] == '-';
        at += 1 + (down | (at[1] == '+'));
        if (RARELY(!bytes_is_digit(*at)))
            return NULL;
        int power = 0;
        for (; bytes_is_digit(*at) && power < 1000; at++)
            power = power * 10 + (*at - '0');
        exponent += down ? -power : power;
    }
    if (RARELY(overflows || !decimal_round(digits, exponent, negative, value)))
        return decimal_read_slowly(start, style.mark, value);
    return at;

unusual:
    return style.strict ? NULL : decimal_read_slowly(start, style.mark, value);
}

#endif
