/* The fields of the band for review. */
#pragma once

#include "api/report/field.h"

extern const field bands_fields[];
