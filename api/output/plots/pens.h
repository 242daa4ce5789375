/* The pens that tell a plot's named lines apart. */
#pragma once

#include "api/output/plots/canvas.h"

constexpr size_t MEMBER_PENS = 12;

extern const pen member_pens[MEMBER_PENS];
