// Include protocol/message.h instead.
#pragma once

#include "protocol/message.h"
