// JSON on standard output.
#pragma once

#include <cjson/cJSON.h>

// Prints it as one line, and deletes it.
void json_output(cJSON *json);
