/* The tables and the way out of the fast decimal reader. */
#include "api/input/decimal.h"

#include "api/number.h"

#include <math.h>

const uint64_t decimal_powers[] = {
    0xa87fea27a539e9a5, 0xd29fe4b18e88640e, 0x83a3eeeef9153e89, 0xa48ceaaab75a8e2b,
    0xcdb02555653131b6, 0x808e17555f3ebf11, 0xa0b19d2ab70e6ed6, 0xc8de047564d20a8b,
    0xfb158592be068d2e, 0x9ced737bb6c4183d, 0xc428d05aa4751e4c, 0xf53304714d9265df,
    0x993fe2c6d07b7fab, 0xbf8fdb78849a5f96, 0xef73d256a5c0f77c, 0x95a8637627989aad,
    0xbb127c53b17ec159, 0xe9d71b689dde71af, 0x9226712162ab070d, 0xb6b00d69bb55c8d1,
    0xe45c10c42a2b3b05, 0x8eb98a7a9a5b04e3, 0xb267ed1940f1c61c, 0xdf01e85f912e37a3,
    0x8b61313bbabce2c6, 0xae397d8aa96c1b77, 0xd9c7dced53c72255, 0x881cea14545c7575,
    0xaa242499697392d2, 0xd4ad2dbfc3d07787, 0x84ec3c97da624ab4, 0xa6274bbdd0fadd61,
    0xcfb11ead453994ba, 0x81ceb32c4b43fcf4, 0xa2425ff75e14fc31, 0xcad2f7f5359a3b3e,
    0xfd87b5f28300ca0d, 0x9e74d1b791e07e48, 0xc612062576589dda, 0xf79687aed3eec551,
    0x9abe14cd44753b52, 0xc16d9a0095928a27, 0xf1c90080baf72cb1, 0x971da05074da7bee,
    0xbce5086492111aea, 0xec1e4a7db69561a5, 0x9392ee8e921d5d07, 0xb877aa3236a4b449,
    0xe69594bec44de15b, 0x901d7cf73ab0acd9, 0xb424dc35095cd80f, 0xe12e13424bb40e13,
    0x8cbccc096f5088cb, 0xafebff0bcb24aafe, 0xdbe6fecebdedd5be, 0x89705f4136b4a597,
    0xabcc77118461cefc, 0xd6bf94d5e57a42bc, 0x8637bd05af6c69b5, 0xa7c5ac471b478423,
    0xd1b71758e219652b, 0x83126e978d4fdf3b, 0xa3d70a3d70a3d70a, 0xcccccccccccccccc,
    0x8000000000000000, 0xa000000000000000, 0xc800000000000000, 0xfa00000000000000,
    0x9c40000000000000, 0xc350000000000000, 0xf424000000000000, 0x9896800000000000,
    0xbebc200000000000, 0xee6b280000000000, 0x9502f90000000000, 0xba43b74000000000,
    0xe8d4a51000000000, 0x9184e72a00000000, 0xb5e620f480000000, 0xe35fa931a0000000};

const uint64_t decimal_shifts[DECIMAL_MAX_FRACTION + 1] = {1U,
                                                           10U,
                                                           100U,
                                                           1000U,
                                                           10000U,
                                                           100000U,
                                                           1000000U,
                                                           10000000U,
                                                           100000000U,
                                                           1000000000U,
                                                           10000000000U,
                                                           100000000000U,
                                                           1000000000000U,
                                                           10000000000000U,
                                                           100000000000000U,
                                                           1000000000000000U,
                                                           10000000000000000U,
                                                           100000000000000000U,
                                                           1000000000000000000U,
                                                           10000000000000000000U};

const char *decimal_read_slowly(const char *at, int mark, double *value)
{
    char copy[128];
    size_t length = 0;
    for (;; length++) {
        char c = at[length];
        if (length == sizeof copy)
            return NULL;
        if ((unsigned char)c == mark)
            copy[length] = '.';
        else if (bytes_is_digit(c) || c == '-' || c == '+' || c == 'e' || c == 'E')
            copy[length] = c;
        else
            break;
    }
    const char *end = number_parse(copy, copy + length, value);
    return end && isfinite(*value) ? at + (end - copy) : NULL;
}
