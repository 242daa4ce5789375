/* Chooses the conversion of numbers by the processor. */
#include "api/input/scan/decimal.h"

#include "api/input/scan/decimal_avx2.h"

void decimal_convert(const numeral *scanned, size_t count)
{
    BYTES_FASTEST(decimal_convert_avx2, decimal_convert_portable)(scanned, count);
}

static uint64_t leave_all(const decimal_batch *numbers)
{
    (void)numbers;
    return UINT64_MAX;
}

uint64_t decimal_read_batch(const decimal_batch *numbers)
{
    uint64_t left = BYTES_FASTEST(decimal_read_batch_avx2, leave_all)(numbers);
    return numbers->count < DECIMAL_QUEUE ? left & ((UINT64_C(1) << numbers->count) - 1) : left;
}
