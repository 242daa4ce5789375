#include "api/output/plots/pens.h"

/* Okabe and Ito's palette for colour-blind readers, less its yellow, which is faint on white. */
const pen member_pens[MEMBER_PENS] = {
    {"#0072b2", nullptr, 1.5, 1}, {"#d55e00", nullptr, 1.5, 1}, {"#009e73", nullptr, 1.5, 1},
    {"#cc79a7", nullptr, 1.5, 1}, {"#e69f00", nullptr, 1.5, 1}, {"#56b4e9", nullptr, 1.5, 1},
    {"#0072b2", "5 2", 1.5, 1},   {"#d55e00", "5 2", 1.5, 1},   {"#009e73", "5 2", 1.5, 1},
    {"#cc79a7", "5 2", 1.5, 1},   {"#e69f00", "5 2", 1.5, 1},   {"#56b4e9", "5 2", 1.5, 1}};
