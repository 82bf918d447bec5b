#pragma once

#include "server/host/console/call.h"

// For /Export: adds the call's player's blocks, reports and reported words to its JSON.
void reports_export(Call *call);
