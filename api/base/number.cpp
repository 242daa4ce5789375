/* The bridge to <charconv> and Dragonbox, since C has no exact, fast and locale-free conversions.
 */
#include "api/base/number.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <dragonbox/dragonbox.h>

namespace
{

/* from_chars does not say at which end of the range a number fell out. */
double out_of_range_value(const char *first, const char *last)
{
    const char *mark = std::find_if(first, last, [](char c) { return c == 'e' || c == 'E'; });
    const char *point = std::find(first, mark, '.');
    const char *leading = std::find_if(first, mark, [](char c) { return c >= '1' && c <= '9'; });
    double exponent = 0;
    for (const char *digit = mark; digit < last; digit++)
        if (*digit >= '0' && *digit <= '9')
            exponent = exponent * 10 + (*digit - '0');
    if (std::find(mark, last, '-') != last)
        exponent = -exponent;
    const double magnitude = static_cast<double>(point - leading) + exponent > 0 ? HUGE_VAL : 0;
    return *first == '-' ? -magnitude : magnitude;
}

using bytes [[gnu::vector_size(16)]] = uint8_t;
using shorts [[gnu::vector_size(16)]] = uint16_t;
using ints [[gnu::vector_size(16)]] = uint32_t;
using longs [[gnu::vector_size(16)]] = uint64_t;

/* The fewest digits that read back as a number, which is first.rest times ten to the exponent. */
struct shortest_digits {
    char first;
    bytes rest; /* with zeros after those that count */
    int rest_count;
    int exponent;
};

/* The 16 digits of two numbers below 10^8. Each step halves all the groups of digits at once. */
bytes sixteen_digits(uint64_t upper, uint64_t lower)
{
    static_assert(std::endian::native == std::endian::little);
    const auto halves = [](uint64_t eight) {
        const uint64_t high = static_cast<uint32_t>(eight) / 10000;
        return high | (eight - high * 10000) << 32;
    };
    const auto fours = std::bit_cast<shorts>(longs{halves(upper), halves(lower)});
    const shorts pairs =
        fours / 100 | std::bit_cast<shorts>(std::bit_cast<ints>(fours % 100) << 16);
    return std::bit_cast<bytes>(pairs / 10 | pairs % 10 << 8);
}

shortest_digits digits_of(double positive)
{
    namespace policy = jkj::dragonbox::policy;
    constexpr uint64_t E8 = 100'000'000, E16 = E8 * E8;
    const auto found =
        jkj::dragonbox::to_decimal(positive, policy::sign::ignore, policy::trailing_zero::ignore);
    /* Numbers have 16 or 17 digits at random, which a branch could only guess. */
    const bool is_short = found.significand < E16;
    uint64_t number = found.significand * (1 + 9 * uint64_t{is_short});
    int exponent = found.exponent + 16 - is_short;
    for (; number < E16; exponent--)
        number *= 10;
    const uint64_t nine = number / E8, first = static_cast<uint32_t>(nine) / uint32_t{E8};
    const bytes rest = sixteen_digits(nine - first * E8, number - nine * E8);
    const auto words = std::bit_cast<longs>(rest);
    const int zeros = (words[1] ? std::countl_zero(words[1]) : 64 + std::countl_zero(words[0])) / 8;
    return {static_cast<char>('0' + first), rest + '0', 16 - zeros, exponent};
}

/* What std::to_chars writes for a number that is not whole, in about half its time. */
char *format_fraction(char *out, double value)
{
    *out = '-';
    out += value < 0;
    const auto [first, rest, rest_count, exponent] = digits_of(std::fabs(value));
    if (exponent < 0 && exponent >= (rest_count ? -4 : -3)) {
        std::memcpy(out, "0.00000", 8);
        out += 1 - exponent;
        *out++ = first;
        return static_cast<char *>(std::memcpy(out, &rest, sizeof rest)) + rest_count;
    }
    out[0] = first;
    out[1] = '.';
    std::memcpy(out + 2, &rest, sizeof rest);
    char *end = out + (rest_count ? 2 + rest_count : 1);
    if (exponent > 0) {
        std::memcpy(out + 1, &rest, static_cast<size_t>(exponent));
        out[1 + exponent] = '.';
    }
    if (exponent >= 0)
        return end;
    std::memcpy(end, "e-0", 4);
    end += exponent > -10 ? 3 : 2;
    return std::to_chars(end, end + 3, -exponent).ptr;
}

} // namespace

const char *number_parse(const char *first, const char *last, double *value)
{
    if (last - first > 1 && first[0] == '+' && first[1] != '-')
        first++;
    auto [end, error] = std::from_chars(first, last, *value);
    if (error == std::errc::invalid_argument)
        return nullptr;
    if (error == std::errc::result_out_of_range)
        *value = out_of_range_value(first, end);
    return end;
}

char *number_format(char *out, double value)
{
    char *last = out + NUMBER_MAX_LENGTH;
    if (number_is_whole(value))
        return std::to_chars(out, last, static_cast<int64_t>(value)).ptr;
    /* Many JSON parsers refuse a long run of digits as an integer that is too large. */
    if (!(std::fabs(value) <= NUMBER_MAX_WHOLE))
        return std::to_chars(out, last, value, std::chars_format::scientific).ptr;
    return format_fraction(out, value);
}
