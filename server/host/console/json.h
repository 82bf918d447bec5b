// Builds the JSON of answers. Each call adds to an object, under `key`, or to an array, where `key`
// is NULL. A member whose key starts with `$` is for the text alone: scripts never see it.
#pragma once

#include "server/relay/relay.h"

#include <cjson/cJSON.h>

cJSON *json_object(cJSON *parent, const char *key);
cJSON *json_array(cJSON *parent, const char *key);

// NULL becomes null. Bytes that are not UTF-8 are spelt out.
void json_text(cJSON *parent, const char *key, const char *text);
void json_bool(cJSON *parent, const char *key, bool value);
void json_integer(cJSON *parent, const char *key, int64_t value);

// To three decimal places.
void json_real(cJSON *parent, const char *key, double value);

// [x, y, z] in metres.
void json_position(cJSON *parent, const char *key, Position position);

// Unix seconds, or null for FOREVER_S. UNTIL_TEXT words one whose key is `until`.
void json_until(cJSON *parent, const char *key, int64_t until_s);
#define UNTIL_TEXT "{?until} until {until:date}{/}{!until} for ever{/}"

// "poseRefusals", with a count for each check.
void json_refusals(cJSON *parent, const RelayCounters *counters);

// Deletes every member whose key starts with `$`, at any depth.
void json_drop_text_only(cJSON *json);
