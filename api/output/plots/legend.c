#include "api/output/plots/legend.h"

#include <stdio.h>

const pen GUIDE_PEN = {"currentColor", "4 4", 1, 0.5};
const pen CUT_PEN = {"#d55e00", nullptr, 2.5, 1};

void explain_threshold(canvas *plot, symbol look, const char *name, figure threshold)
{
    canvas_explain(plot, look, &CUT_PEN, name, "threshold %s", threshold.text)->part = "threshold";
}

legend_entry *explain_point(canvas *plot, symbol look, const pen *ink, const series *line,
                            size_t index)
{
    const cutline_target_point *own = &line->points[index];
    legend_entry *entry =
        canvas_explain(plot, look, ink, nullptr, "%s", own->found ? "" : "no cut meets it");
    snprintf(entry->made_name, sizeof entry->made_name, "%zu: %s %.6g", index + 1,
             target_kind_name(own->target.kind), own->target.value);
    return entry;
}

void explain_series(canvas *plot, const series_list *lines,
                    void (*describe)(legend_entry *entry, const series *line))
{
    for (const series *line = lines->items; line < lines->items + lines->count; line++) {
        if (!line->name)
            continue;
        legend_entry *entry = canvas_explain(plot, SYMBOL_LINE, line->ink, line->name, "%s", "");
        if (describe)
            describe(entry, line);
    }
    if (lines->faint > 0)
        canvas_explain(plot, SYMBOL_LINE, lines->items[0].ink, "Others", "%zu of %s drawn",
                       lines->faint, prose_amount((double)(lines->members - lines->named)).text);
}
