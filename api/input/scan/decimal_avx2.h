/* decimal_convert and decimal_read_batch, for processors with AVX2. */
#pragma once

#include "api/input/scan/numeral.h"

#ifdef BYTES_SSE2
void decimal_convert_avx2(const numeral *scanned, size_t count);
uint64_t decimal_read_batch_avx2(const decimal_batch *numbers);
#endif
