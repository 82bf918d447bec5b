// RequestBodyPose and RequestHandPose. They go at once and reliably, so that the server meets a
// script's poses in order and counts each one.
#pragma once

#include "gatherbot/repl/script.h"

#include <cjson/cJSON.h>

void poses_send_body(Script *script, const cJSON *request);
void poses_send_hands(Script *script, const cJSON *request);
