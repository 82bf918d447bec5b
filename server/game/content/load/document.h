// Turns a file's bytes into JSON, or says where they stop being JSON.
#pragma once

#include "base/file_set.h"
#include "server/game/content/report.h"

#include <cjson/cJSON.h>

// Returns NULL after reporting an error. The caller frees the result with cJSON_Delete.
cJSON *document_parse(const FileImage *file, Report *report);
