/* The one way that text gets into SVG and HTML. */
#pragma once

#include "api/output/document.h"

/* Appends `format`, which is markup, with its arguments, which never are:
 *
 *     %s    text, safe in an element or a quoted attribute. Line breaks and tabs become spaces;
 *           invalid UTF-8, other controls and direction overrides become U+FFFD.
 *     %f    a coordinate, to two decimals
 *     %g    a number, exactly
 *     %zu   a count
 */
[[gnu::format(printf, 2, 3)]]
void markup(document *out, const char *format, ...);

/* As markup(out, " %f,%f", x, y), for the inner loop of a curve. */
void markup_point(document *out, double x, double y);

/* In ems. The viewer chooses the font, so this is an estimate that errs on the wide side. */
double text_width(const char *text);

/* As %s, with an ellipsis for the middle of a text wider than `ems`: names tend to differ at
 * their ends. A shortened text carries the whole as a tooltip, so this belongs in an SVG <text>. */
void markup_fitted(document *out, const char *text, double ems);
