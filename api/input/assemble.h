/* Turns a builder's finished columns into a table. */
#ifndef API_INPUT_ASSEMBLE_H
#define API_INPUT_ASSEMBLE_H

#include "api/input/builder.h"

/* Moves the values out of the builder. On failure `batch` is empty. */
bool assemble_table(builder *columns, table *batch);

#endif
