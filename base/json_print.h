// JSON as one line of text. It escapes every control character, where cJSON stops at U+001F, so
// the line is safe on a terminal and still reads back the same.
#pragma once

#include "base/buffer.h"

#include <cjson/cJSON.h>

void json_print(const cJSON *json, Buffer *out);

// Also ends the line, and deletes `json`.
void json_print_line(cJSON *json, Buffer *out);
