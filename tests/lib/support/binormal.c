#include "binormal.h"

#include <stdio.h>
#include <stdlib.h>

/* Two standard normals that share half their variance, as two models' errors do. */
static void draw_pair(double pair[2])
{
    const double shared = draw_normal();
    pair[0] = (shared + draw_normal()) / sqrt(2);
    pair[1] = (shared + draw_normal()) / sqrt(2);
}

static size_t draw_size(const population *from)
{
    const double size = (double)from->size;
    return from->uneven ? 1 + (size_t)fmin(-(size - 0.5) * log1p(-draw_uniform()), 8 * size - 1)
                        : from->size;
}

two_models draw_models(const population *from)
{
    const size_t most = from->clusters * from->size * (from->uneven ? 8 : 1);
    cutline_label *labels = SCRATCH(cutline_label, most);
    uint32_t *clusters = SCRATCH(uint32_t, most);
    double *scores[2] = {SCRATCH(double, most), SCRATCH(double, most)};
    double *weights = from->weighted ? SCRATCH(double, most) : nullptr;
    size_t row = 0;
    for (uint32_t cluster = 0; cluster < from->clusters; cluster++) {
        double effects[2][2], noise[2]; /* by label and model */
        draw_pair(effects[0]);
        draw_pair(effects[1]);
        const bool positive = draw_chance(from->prevalence);
        for (size_t end = row + draw_size(from); row < end; row++) {
            const cutline_label label = from->mixed ? draw_chance(from->prevalence) : positive;
            draw_pair(noise);
            for (size_t m = 0; m < 2; m++)
                scores[m][row] = label * from->mean[m] +
                                 sqrt(from->correlation) * effects[label][m] +
                                 sqrt(1 - from->correlation) * noise[m];
            labels[row] = label;
            clusters[row] = cluster;
            if (weights)
                weights[row] = exp(0.7 * draw_normal());
        }
    }
    return (two_models){{.rows = row,
                         .labels = labels,
                         .scores = scores[0],
                         .weights = weights,
                         .clusters = from->size > 1 ? clusters : nullptr},
                        {scores[0], scores[1]}};
}

double normal_tail(double z)
{
    return erfc(z / sqrt(2)) / 2;
}

true_values true_values_of(const population *from, size_t model, double threshold)
{
    constexpr double STEP = 0.01;
    const double mean = from->mean[model], p = from->prevalence;
    const double recall = normal_tail(threshold - mean), fpr = normal_tail(threshold);
    const double tp = p * recall, fp = (1 - p) * fpr;
    true_values found = {
        normal_tail(-mean / sqrt(2)), 0, recall, 1 - fpr, tp / (tp + fp), tp + (1 - p) - fp,
        2 * tp / (tp + fp + p)};
    for (int i = -800; i < 800; i++) {
        const double z = i * STEP, hits = p * normal_tail(z);
        found.auprc += (normal_tail(z - STEP / 2) - normal_tail(z + STEP / 2)) * hits /
                       (hits + (1 - p) * normal_tail(z + mean));
    }
    return found;
}

unsigned trials_of(unsigned usual)
{
    const char *factor = getenv("CUTLINE_TRIALS");
    return usual * (factor ? (unsigned)strtoul(factor, nullptr, 10) : 1);
}

void check_coverages(const char *setting, const coverage *each, size_t count, unsigned trials,
                     double least, double most)
{
    char line[1024];
    int length = snprintf(line, sizeof line, "%s:", setting);
    for (size_t i = 0; i < count; i++)
        length += snprintf(line + length, sizeof line - (size_t)length, " %s %.1f", each[i].name,
                           100.0 * each[i].held / trials);
    cr_log_info("%s", line);
    for (size_t i = 0; i < count; i++) {
        const double share = (double)each[i].held / trials;
        if (share < least - 2 * sqrt(least * (1 - least) / trials) ||
            share > most + 2 * sqrt(most * (1 - most) / trials))
            fail("%s covers %.3f", each[i].name, share);
    }
}
