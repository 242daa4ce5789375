/* What to call the models that are a file each. */
#pragma once

#include "api/input/scan/span.h"

/* The file that an argument stands for: all of it, or what follows NAME= if no file has that path.
 */
const char *model_path(const char *argument);

/* The name of the model that arguments[index] stands for: its NAME, or else whichever first tells
 * the files apart of their names without extensions, their folders' names, and their paths. */
span model_name(const char *const *arguments, size_t count, size_t index);
