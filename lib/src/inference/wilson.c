/* Under weights or a set prevalence, a proportion takes the number of plain cases that would give
 * it the same variance as its influence function does. */
#include "inference/wilson.h"

/* Cells by index and as bits; index / 2 is the true class. */
constexpr unsigned CELLS = 4;
enum : unsigned { TN = 1 << 0, FP = 1 << 1, FN = 1 << 2, TP = 1 << 3, ALL = TN | FP | FN | TP };

typedef struct sample {
    cl_sums cell[CELLS];
    bool stratified; /* the share of each class is set, not observed */
    double z;
} sample;

static cutline_interval score_interval(double share, double cases, double z)
{
    double pull = z * z / cases;
    double centre = (share + pull / 2) / (1 + pull);
    double reach = sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull);
    return (cutline_interval){share == 0 ? 0 : cl_clamp(centre - reach, 0, 1),
                              share == 1 ? 1 : cl_clamp(centre + reach, 0, 1)};
}

static cl_sums sums_over(const sample *s, unsigned cells)
{
    cl_sums sums = {};
    for (unsigned i = 0; i < CELLS; i++)
        if (cells >> i & 1)
            sums = cl_sums_added(sums, s->cell[i]);
    return sums;
}

/* The variance of the share, times the square of its denominator. */
static double spread_of(const sample *s, unsigned yes, unsigned no, double share)
{
    double spread = 0;
    for (unsigned first = 0; first < CELLS; first += 2) {
        const cl_sums *cell = s->cell + first;
        double influence[2], mean = 0;
        for (unsigned i = 0; i < 2; i++)
            influence[i] = (yes >> (first + i) & 1) * (1 - share) - (no >> (first + i) & 1) * share;
        if (s->stratified)
            mean = influence[0] + (influence[1] - influence[0]) *
                                      cl_ratio(cell[1].mass, cell[0].mass + cell[1].mass);
        for (unsigned i = 0; i < 2; i++)
            spread += cell[i].squares * (influence[i] - mean) * (influence[i] - mean);
    }
    return spread;
}

static cutline_interval proportion(const sample *s, unsigned yes, unsigned no)
{
    double whole = sums_over(s, yes | no).mass, share = cl_ratio(sums_over(s, yes).mass, whole);
    double spread = share > 0 && share < 1 ? spread_of(s, yes, no, share) : 0;
    if (spread > 0)
        return score_interval(share, share * (1 - share) * whole * whole / spread, s->z);

    /* With one outcome unseen, a case of it would weigh what the cases of its class do. */
    unsigned unseen = share == 0 ? yes : share == 1 ? no : ALL;
    cl_sums peers =
        sums_over(s, (unseen & (TN | FP) ? TN | FP : 0) | (unseen & (FN | TP) ? FN | TP : 0));
    if (peers.mass == 0)
        peers = sums_over(s, ALL);
    return score_interval(share, whole * cl_ratio(peers.mass, peers.squares), s->z);
}

cutline_interval cl_wilson(cl_sums yes, cl_sums no, double z)
{
    return proportion(&(sample){.cell = {yes, no}, .z = z}, TN, FP);
}

void cl_set_proportions(cutline_intervals *intervals, cl_confusion confusion, const cl_scale *scale,
                        double z)
{
    cl_scale by = scale ? *scale : (cl_scale){1, 1};
    cl_cells m = cl_scaled(confusion.mass, by.positive, by.negative);
    cl_cells q = cl_scaled(confusion.squares, by.positive * by.positive, by.negative * by.negative);
    const sample s = {{{m.tn, q.tn}, {m.fp, q.fp}, {m.fn, q.fn}, {m.tp, q.tp}},
                      .stratified = scale && m.tp + m.fn > 0 && m.fp + m.tn > 0,
                      .z = z};
    intervals->accuracy = proportion(&s, TP | TN, FP | FN);
    intervals->error_rate = proportion(&s, FP | FN, TP | TN);
    intervals->precision = proportion(&s, TP, FP);
    intervals->recall = proportion(&s, TP, FN);
    intervals->specificity = proportion(&s, TN, FP);
    intervals->fpr = proportion(&s, FP, TN);
    intervals->fnr = proportion(&s, FN, TP);
    intervals->npv = proportion(&s, TN, FN);
    intervals->alert_rate = proportion(&s, TP | FP, FN | TN);
}
