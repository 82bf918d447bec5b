// The things in range that are not players.
#pragma once

#include "protocol/messages/fields.h"

typedef struct {
    uint32_t resource_id;
    uint32_t kind;
    Position position;
    bool depleted;
} ResourceEnteredMessage;

typedef struct {
    uint32_t resource_id;
    Position position;
} ResourceMovedMessage;

typedef struct {
    uint32_t resource_id;
} ResourceLeftMessage;

typedef struct {
    uint32_t resource_id;
} ResourceDepletedMessage;

typedef struct {
    uint32_t resource_id;
} ResourceRespawnedMessage;

typedef struct {
    uint32_t ground_item_id;
    uint32_t item;
    uint32_t quantity;
    Position position;
} GroundItemEnteredMessage;

typedef struct {
    uint32_t ground_item_id;
} GroundItemLeftMessage;

typedef struct {
    uint32_t fixture_id;
    const char *type; // bank or door
    const char *name;
    Position position;
    uint32_t leads_to; // a door's space
} FixtureEnteredMessage;

typedef struct {
    uint32_t fixture_id;
} FixtureLeftMessage;
