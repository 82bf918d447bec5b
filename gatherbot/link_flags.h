#pragma once

#include "gatherbot/flags.h"
