#include "api/output/plots/legend.h"

const pen GUIDE_PEN = {"currentColor", "4 4", 1, 0.5};
const pen CUT_PEN = {"#d55e00", nullptr, 2.5, 1};

void explain_threshold(canvas *plot, symbol look, const char *name, figure threshold)
{
    canvas_explain(plot, look, &CUT_PEN, name, "threshold %s", threshold.text)->part = "threshold";
}

void explain_series(canvas *plot, const series_list *lines,
                    void (*describe)(legend_entry *entry, const series *line))
{
    for (const series *line = lines->items; line < lines->items + lines->count; line++)
        if (line->name)
            describe(canvas_explain(plot, SYMBOL_LINE, line->ink, line->name, "%s", ""), line);
    if (lines->faint > 0)
        canvas_explain(plot, SYMBOL_LINE, lines->items[0].ink, "Others", "%zu of %s drawn",
                       lines->faint, prose_amount((double)(lines->members - lines->named)).text);
}
