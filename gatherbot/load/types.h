// The two types that every part of a load test is handed. state.h has their fields.
#pragma once

#include "base/common.h"
#include "gather/gather.h"

typedef struct Swarm Swarm;
typedef struct Bot Bot;
