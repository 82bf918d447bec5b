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
    VIEW_PLAYERS = 6,    // their ids are their slots + 1
    VIEW_NUMBERS = 1100, // of any table of the catalog
    VIEW_MESSAGE_TYPES = 256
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
} SeenEntity;

typedef struct {
    Equipment equipment;
    CosmeticList cosmetics;
    uint32_t tool;
} SeenPlayer;

typedef struct {
    uint32_t counts[VIEW_MESSAGE_TYPES];
    bool item_defined[VIEW_NUMBERS];

    uint16_t placement;
    uint32_t space;
    Root root;
    char cause[WORD_LENGTH_MAX + 1];

    Stack bag[BAG_SIZE_MAX];
    uint32_t bank[VIEW_NUMBERS];
    SkillUpdatedMessage skills[VIEW_NUMBERS];
    bool owned[VIEW_NUMBERS];
    uint32_t gathering; // the resource, or 0
    char stop_reason[WORD_LENGTH_MAX + 1];
    uint32_t crafting; // the recipe, or 0
    char crafting_end[WORD_LENGTH_MAX + 1];
    uint32_t stock[VIEW_NUMBERS]; // by item, as last told
    uint32_t trade_revision;      // 0 unless a trade is open
    char trade_end[WORD_LENGTH_MAX + 1];
    char refusal[WORD_LENGTH_MAX + 1];
    char refusal_message[SENTENCE_LENGTH_MAX + 1];

    SeenPlayer players[VIEW_PLAYERS];
    ARRAY(SeenEntity) entities;
    Map thing_indices;
} ClientView;

// Leaves it empty.
void view_free(ClientView *view);

void view_take(ClientView *view, const Message *message);

// NULL if the player does not know of it.
SeenEntity *view_find(const ClientView *view, SeenSort sort, uint32_t id);

uint32_t view_count(const ClientView *view, SeenSort sort);
