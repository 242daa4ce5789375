#include "api/output/people/worst_table.h"

#include "api/report/fields/worst_fields.h"

#include <math.h>
#include <stdio.h>

static const char *text_of(const label *value, const char *otherwise)
{
    return value->text ? value->text : otherwise;
}

void worst_line_fill(worst_line *line, const evaluation *result, const cutline_report *report,
                     size_t index)
{
    const bool heading = index == 0;
    const named_row *row = &worst_rows_of(result, report)[heading ? 0 : index - 1];
    const bool ranked = isnan(row->found.log_loss);
    figure *figures = line->figures;
    snprintf(figures[0].text, sizeof figures[0].text, "%zu", row->row);
    snprintf(figures[1].text, sizeof figures[1].text, "%.6g", row->found.score);
    figures[2] = prose_rate(ranked ? row->found.misranked : row->found.log_loss);

    const char **next = line->cells;
    if (result->batch->ids.width)
        *next++ = heading ? "Id" : text_of(&row->id, "");
    *next++ = heading ? "Row" : figures[0].text;
    if (report->task == CUTLINE_MULTILABEL)
        *next++ = heading ? "Class" : row->scored_class.text;
    *next++ = heading ? "Label" : text_of(&row->label, class_name(result, 0));
    if (report->task == CUTLINE_MULTICLASS)
        *next++ = heading ? "Called" : row->prediction.text;
    *next++ = heading ? "Score" : figures[1].text;
    *next++ = !heading ? figures[2].text : ranked ? "Misranked" : "Log loss";
    *next = nullptr;
}
