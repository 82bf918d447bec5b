// What one player knows, rebuilt from the messages that they were sent and nothing else. A message
// that makes no sense, such as a hide with no show, fails the test.
#pragma once

#include "base/map.h"
#include "base/memory.h"
#include "protocol/message.h"
#include "server/game/items/inventory.h"

#include <check.h>

// As ck_assert, which writes to a file even when it passes and is too slow for inner loops.
#define REQUIRE(condition) ((condition) ? (void)0 : ck_abort_msg("%s", #condition))

enum {
    SIGHT_PLAYERS = 6,    // their ids are their slots + 1
    SIGHT_NUMBERS = 1100, // of any table of the catalog
    SIGHT_MESSAGE_TYPES = 256
};

typedef enum {
    SEEN_RESOURCE,
    SEEN_PILE,
    SEEN_FIXTURE
} SeenSort;

typedef struct {
    SeenSort sort;
    uint32_t id;
    Position position;
    uint32_t kind;
    bool depleted;
    Stack stack;
} SeenThing;

typedef struct {
    Equipment equipment;
    CosmeticList cosmetics;
    uint32_t tool;
} SeenPlayer;

typedef struct {
    uint32_t counts[SIGHT_MESSAGE_TYPES];
    bool item_defined[SIGHT_NUMBERS];

    uint16_t placement;
    uint32_t space;
    Root root;
    char cause[WORD_LENGTH_MAX + 1];

    Stack bag[BAG_SLOTS];
    uint32_t bank[SIGHT_NUMBERS];
    SkillUpdatedMessage skills[SIGHT_NUMBERS];
    bool owned[SIGHT_NUMBERS];
    uint32_t gathering; // the resource, or 0
    char stop_reason[WORD_LENGTH_MAX + 1];
    char refusal[WORD_LENGTH_MAX + 1];
    char refusal_sentence[SENTENCE_LENGTH_MAX + 1];

    SeenPlayer players[SIGHT_PLAYERS];
    ARRAY(SeenThing) things;
    Map thing_indices;
} Sight;

// Leaves it empty.
void sight_free(Sight *sight);

void sight_take(Sight *sight, const Message *message);

// NULL if the player does not know of it.
SeenThing *sight_find(const Sight *sight, SeenSort sort, uint32_t id);

uint32_t sight_count(const Sight *sight, SeenSort sort);
