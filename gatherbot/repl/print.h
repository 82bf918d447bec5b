// Writes the repl's messages to standard output, one JSON object a line. The caller flushes.
#pragma once

#include "gather/gather.h"
#include "protocol/message.h"

#include <cjson/cJSON.h>

// Any message as a line would have it, for the caller to delete.
cJSON *print_to_json(const GatherClient *client, Message *message);

// Some events print nothing. The event is one that gather_event gave, and not a copy.
void print_event(const GatherClient *client, const GatherEvent *event);

void print_own_cosmetics(const GatherClient *client);
void print_stats(const GatherClient *client);
void print_input_error(uint64_t line_number, const char *message);

// What the catalog has. The id is null for an item or a kind that it lacks.
void print_game(const GatherClient *client);
void print_item(const GatherClient *client, uint32_t number);
void print_kind(const GatherClient *client, uint32_t number);
