// The parts that the repl's messages are made of. Each adds fields to a JSON object.
#pragma once

#include "gather/gather.h"

#include <cjson/cJSON.h>

// To six decimals, which hides the noise of a float.
void parts_add_float(cJSON *json, const char *name, float value);

// The content's own id, or null for the number 0.
void parts_add_id(cJSON *json, const char *name, const GatherClient *client, GatherTable table,
                  uint32_t number);

void parts_add_place(cJSON *json, const double position[3], float yaw);

typedef void MessagePart(cJSON *json, const GatherClient *client, const GatherEvent *event);

MessagePart parts_add_welcome;
MessagePart parts_add_settings;
MessagePart parts_add_topic;
MessagePart parts_add_placement;
MessagePart parts_add_player;
MessagePart parts_add_equipment;
MessagePart parts_add_cosmetics;
MessagePart parts_add_body;
MessagePart parts_add_hands;
MessagePart parts_add_resource;
MessagePart parts_add_ground_item;
MessagePart parts_add_fixture;
MessagePart parts_add_bag_index;
MessagePart parts_add_ownership;
