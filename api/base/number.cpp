/* The bridge to <charconv>, since C has no exact, fast and locale-free conversions. */
#include "api/base/number.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>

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
    double magnitude = static_cast<double>(point - leading) + exponent > 0 ? HUGE_VAL : 0;
    return *first == '-' ? -magnitude : magnitude;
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
    /* Many JSON parsers refuse a long run of digits as an integer that is too large. */
    if (!(std::fabs(value) <= NUMBER_MAX_WHOLE))
        return std::to_chars(out, last, value, std::chars_format::scientific).ptr;
    auto whole = static_cast<int64_t>(value);
    if (static_cast<double>(whole) == value)
        return std::to_chars(out, last, whole).ptr;
    return std::to_chars(out, last, value).ptr;
}
