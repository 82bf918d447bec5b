// Which resources there are: those that content places, and those that an operator spawns.
//
// Placed resources are numbered in content's order, so the same content gives the same ids at every
// start. A reload keeps the id and the state of each that it leaves alone.
#pragma once

#include "base/error.h"
#include "server/game/content/content.h"
#include "server/game/types.h"

#define COUNTER_LAST_RESOURCE "last_resource_id"

// The ids of placed resources can run out, after very many reloads.
bool placing_can_adopt(const Game *game, const Content *content);

// Brings the resources in line with the content in force. The content before must still exist.
void placing_adopt(Game *game);

// Adds a spawned resource that is already stored. It appears with the next review.
void placing_restore(Game *game, uint32_t resource_id, uint32_t kind, uint32_t space,
                     Position position);

// A spawned resource is in the world only while its kind and its space exist.
void placing_review_spawned(Game *game);

bool placing_can_spawn(const Game *game, Error *error);
uint32_t placing_spawn(Game *game, uint32_t kind, uint32_t space, Position position);
bool placing_despawn(Game *game, uint32_t resource_id, Error *error);
