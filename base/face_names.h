// What VRM 1.0 and ARKit call the weights of a face.
#pragma once

#include "gather/face.h"

extern const char *const EXPRESSION_NAMES[GATHER_EXPRESSION_COUNT];
extern const char *const ARKIT_NAMES[GATHER_ARKIT_COUNT];
