#include "api/input/columns/text_cells.h"

#include "api/input/columns/ids.h"
#include "api/input/columns/labels.h"
#include "api/input/columns/numbers.h"
#include "api/input/columns/times.h"

bool column_put_text(column *self, size_t cell, span spelling, span text)
{
    label_trim(&text.at, &text.length);
    if (text.length == 0)
        return column_put_missing(self, cell);
    if (role_has_texts(self->role))
        return column_put_id(self, cell, text);
    if (roles[self->role].kind == CELL_TIME)
        return column_put_time_text(self, cell, text);
    return column_holds_labels(self)
               ? column_put_label(self, cell, spelling, text, roles[self->role].kind == CELL_CLASS)
               : column_put_numeral(self, cell, text);
}

bool column_put_literal(column *self, size_t cell, span literal)
{
    return column_holds_labels(self) ? column_put_label(self, cell, literal, literal, true)
                                     : column_put_text(self, cell, literal, literal);
}
