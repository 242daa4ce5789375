#include "tally/decisions/ledger.h"

#include "base/processor.h"
#include "base/rows.h"

/* Copies the rows whose class has a column of costs, with their money as their mass. */
typedef struct picking {
    const cutline_data *rows;
    const double *costs[2]; /* by label */
    double sign;            /* of the copied scores */
    size_t starts[CL_MAX_PARTS + 1];
    cutline_label *labels;
    double *scores, *money;
} picking;

static void count_part(void *argument, size_t part)
{
    picking *work = argument;
    const cutline_label *labels = work->rows->labels;
    const cl_range rows = cl_part(work->rows->rows, cl_row_parts(work->rows), part);
    uint32_t positives = 0;
    for (size_t row = rows.from; row < rows.to; row++)
        positives += labels[row];
    work->starts[part + 1] =
        (work->costs[1] ? positives : 0) + (work->costs[0] ? rows.to - rows.from - positives : 0);
}
CL_VECTOR_CLONES(count_part)

static void pick_part(void *argument, size_t part)
{
    constexpr size_t AT_ONCE = 1024;
    const picking *work = argument;
    const cutline_data data = *work->rows;
    const cl_range rows = cl_part(data.rows, cl_row_parts(&data), part);
    const unsigned wanted = (work->costs[0] ? 1U : 0) | (work->costs[1] ? 2U : 0);
    size_t next = work->starts[part];
    for (size_t first = rows.from; first < rows.to; first += AT_ONCE) {
        /* Listing the rows first leaves no branch on a label. */
        uint16_t picked[AT_ONCE];
        size_t count = 0;
        for (size_t i = 0; i < cl_min(AT_ONCE, rows.to - first); i++) {
            picked[count] = (uint16_t)i;
            count += wanted >> data.labels[first + i] & 1;
        }
        for (size_t i = 0; i < count; i++, next++) {
            // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): `count` were set
            const size_t row = first + picked[i];
            work->labels[next] = data.labels[row];
            work->scores[next] = work->sign * cl_score(&data, row);
            work->money[next] = cl_mass(&data, row) * work->costs[data.labels[row]][row];
        }
    }
}
CL_VECTOR_CLONES(pick_part)

static bool tally_money(cl_arena *arena, picking *work, cl_tally *tally)
{
    cl_job *job = arena->job;
    const size_t rows = work->rows->rows, parts = cl_row_parts(work->rows);
    if (!work->costs[0] && !work->costs[1])
        return true;
    if (!cl_run(job, parts, rows, CL_FASTEST(job, count_part), work))
        return false;
    for (size_t part = 0; part < parts; part++)
        work->starts[part + 1] += work->starts[part];
    cutline_data picked = {.rows = work->starts[parts]};
    if (picked.rows == 0)
        return true;
    CL_SCOPED cl_arena scratch = {.job = job};
    picked.labels = work->labels = cl_take(&scratch, picked.rows, sizeof(cutline_label));
    picked.scores = work->scores = cl_take(&scratch, picked.rows, sizeof(double));
    work->money = cl_take(&scratch, picked.rows, sizeof(double));
    /* Only weights call for the steps that tell very light rows apart. */
    *(work->rows->weights ? &picked.weights : &picked.counts) = work->money;
    return cl_run(job, parts, rows, CL_FASTEST(job, pick_part), work) &&
           cl_tally_rows(arena, &picked, tally);
}

bool cl_enter_cost_columns(cl_arena *arena, const cutline_data *rows, cl_ledger *ledger)
{
    const cl_prices all = ledger->prices;
    ledger->prices =
        (cl_prices){rows->miss_costs ? 0 : all.miss, rows->false_alarm_costs ? 0 : all.false_alarm,
                    rows->hit_costs ? 0 : all.hit};
    return tally_money(arena,
                       &(picking){rows, {rows->false_alarm_costs, rows->hit_costs}, .sign = 1},
                       &ledger->alerts) &&
           tally_money(arena, &(picking){rows, {nullptr, rows->miss_costs}, .sign = -1},
                       &ledger->misses);
}

/* The cuts of the two tallies of money that go with a cut of the ledger's own. */

static size_t alerts_cut(const cl_ledger *ledger, size_t cut)
{
    return cut > 0 ? cl_cut_at(&ledger->alerts, ledger->tally->threshold[cut]) : 0;
}

static size_t misses_cut(const cl_ledger *ledger, size_t cut)
{
    const cl_tally *tally = ledger->tally;
    return cut < tally->last ? cl_cut_at(&ledger->misses, -tally->threshold[cut + 1]) : 0;
}

static double acted_on(const cl_ledger *ledger, cl_masses cases, cl_masses money)
{
    const cl_scale scale = ledger->tally->scale;
    return (ledger->prices.hit * cases.positive + money.positive) * scale.positive +
           (ledger->prices.false_alarm * cases.negative + money.negative) * scale.negative;
}

static double passed_over(const cl_ledger *ledger, double cases, double money)
{
    return (ledger->prices.miss * cases + money) * ledger->tally->scale.positive;
}

void cl_bills_of(const cl_ledger *ledger, cl_range cuts, cl_bill *bills)
{
    const cl_tally *tally = ledger->tally, *alerts = &ledger->alerts, *misses = &ledger->misses;
    size_t above = alerts_cut(ledger, cuts.from), below = misses_cut(ledger, cuts.from);
    for (size_t cut = cuts.from; cut < cuts.to; cut++) {
        /* Their scores are among the tally's, so a cut moves each by one at most. */
        if (cut > cuts.from) {
            above += above < alerts->last && alerts->threshold[above + 1] >= tally->threshold[cut];
            below -= below > 0 && -misses->threshold[below] >= tally->threshold[cut];
        }
        const cl_cells cells = cl_unscaled_cells(tally, cut);
        const cl_masses money =
            above ? (cl_masses){alerts->tp[above], alerts->fp[above]} : (cl_masses){};
        bills[cut - cuts.from] =
            (cl_bill){acted_on(ledger, (cl_masses){cells.tp, cells.fp}, money),
                      passed_over(ledger, cells.fn, below ? misses->tp[below] : 0)};
    }
}

static cl_masses money_between(const cl_tally *money, size_t earlier, size_t later)
{
    return earlier < later ? cl_masses_between(money, earlier, later) : (cl_masses){};
}

cl_bill cl_bill_between(const cl_ledger *ledger, size_t earlier, size_t later)
{
    const cl_masses cases = cl_masses_between(ledger->tally, earlier, later);
    const cl_masses alerted =
        money_between(&ledger->alerts, alerts_cut(ledger, earlier), alerts_cut(ledger, later));
    const cl_masses missed =
        money_between(&ledger->misses, misses_cut(ledger, later), misses_cut(ledger, earlier));
    return (cl_bill){acted_on(ledger, cases, alerted),
                     passed_over(ledger, cases.positive, missed.positive)};
}

double cl_savings_at(const cl_ledger *ledger, size_t cut)
{
    double baseline = fmin(cl_cost_at(ledger, 0), cl_cost_at(ledger, ledger->tally->last));
    return 1 - cl_ratio(cl_cost_at(ledger, cut), baseline);
}
