/* The stage that reads safetensors. */
#pragma once

#include "api/input/columns/builder.h"
#include "api/input/stage.h"

[[nodiscard]] stage *safetensors_open(builder *columns);
