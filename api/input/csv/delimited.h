/* CSV and its relatives. */
#pragma once

#include "api/input/columns/builder.h"
#include "api/input/scan/window.h"

/* `columns` must outlive the reader. */
parser *delimited_open(builder *columns);
