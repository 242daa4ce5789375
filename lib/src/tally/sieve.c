#include "tally/sieve.h"

#include "base/processor.h"

static constexpr size_t BINS_PER_CUT = 32;
static constexpr size_t MIN_BINS = 1 << 13;
static constexpr size_t MAX_BINS = 1 << 23;

typedef struct marking {
    const cl_tally *tally;
    cl_sieve *sieve;
} marking;

/* The cuts come in order of bin, so a word is built in a register and nothing branches. */
static void mark_bins(void *argument, size_t word_count)
{
    const marking *work = argument;
    const cl_sieve sieve = *work->sieve;
    const size_t last = work->tally->last;
    uint32_t marks = 0, word = 0, earlier = UINT32_MAX;
    sieve.cuts_in[0] = 0;
    for (size_t first = 1; first <= last; first += CL_BATCH) {
        const size_t count = cl_min(CL_BATCH, last + 1 - first);
        uint32_t bins[CL_BATCH];
        for (size_t i = 0; i < count; i++)
            bins[i] = cl_sieve_bin(&sieve, (float)work->tally->threshold[first + i]);
        for (size_t i = 0; i < count; earlier = bins[i++]) {
            word &= -(uint32_t)((bins[i] ^ earlier) < CL_WORD_BINS);
            word |= 1U << bins[i] % CL_WORD_BINS;
            sieve.words[bins[i] / CL_WORD_BINS].marks = word;
            marks += bins[i] != earlier;
            sieve.cuts_in[marks] = (uint32_t)(first + i);
        }
    }
    work->sieve->marks = marks;
    for (uint32_t i = 0, so_far = 0; i < word_count; i++)
        sieve.words[i].marks_so_far = so_far += (uint32_t)__builtin_popcount(sieve.words[i].marks);
}
CL_VECTOR_CLONES(mark_bins)

bool cl_sieve_for(cl_arena *arena, const cl_tally *tally, cl_bins range, cl_sieve *sieve)
{
    const size_t per_sign = cl_min(MIN_BINS + BINS_PER_CUT * tally->last, MAX_BINS);
    const int32_t least = (int32_t)cl_float_bits((float)range.least),
                  most = (int32_t)cl_float_bits((float)range.most);
    *sieve = (cl_sieve){};
    while ((size_t)(most - least) >> sieve->shift >= per_sign)
        sieve->shift++;
    /* An empty bin at each end takes the scores beyond all cuts, which are often the most. */
    const int32_t width = 1 << sieve->shift;
    sieve->least = least - width;
    sieve->most = most + width;
    sieve->first_negative = ((uint32_t)(sieve->most - sieve->least) >> sieve->shift) + 1;
    const bool any_negative = tally->last > 0 && tally->threshold[tally->last] < 0;
    sieve->last_bin = (1 + any_negative) * sieve->first_negative;
    const size_t words = sieve->last_bin / CL_WORD_BINS + 1;
    sieve->words = cl_take_zeroed(arena, words, sizeof *sieve->words);
    sieve->cuts_in = cl_take(arena, tally->last + 1, sizeof *sieve->cuts_in);
    if (!cl_job_alive(arena->job))
        return false;
    CL_FASTEST(arena->job, mark_bins)(&(marking){tally, sieve}, words);
    return true;
}
