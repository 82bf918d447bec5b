// The present state: who and what is in range, and what the player has.
//
// A look-up gives NULL for what is not there. The order of a list holds until the next poll. When
// a connection ends, all of this is emptied.
#ifndef GATHER_WORLD_H
#define GATHER_WORLD_H

#include "gather/client.h"

#ifdef __cplusplus
extern "C" {
#endif

// Some of one item, in an equipment slot, a place in the bag (from 0) or the bank (slot 0).
typedef struct GatherStack {
    uint32_t slot;
    uint32_t item;
    uint32_t quantity;
} GatherStack;

typedef struct GatherPlayer {
    uint32_t size;
    uint32_t id;
    const char *name;
    const char *avatar;
    float height_m;
    bool left_handed;
    bool tracked; // they stream a body, and have not lost it
    bool drawn;   // they have a weapon, fists or a spell out
    // The newest that is known. To draw another player, use gather_present.
    double position[3];
    float yaw;
    // The slots that hold something. A two-handed weapon is listed once, in the weapon slot.
    uint32_t equipment_count;
    const GatherStack *equipment;
    const uint32_t *cosmetics;
    uint32_t cosmetic_count;
    // The gathering tool, or 0. While it shows, it takes the place of what is in its slot.
    uint32_t tool_item;
    uint32_t tool_slot;
    uint32_t resource_id; // that they are working, or 0
} GatherPlayer;

typedef struct GatherResource {
    uint32_t size;
    uint32_t id;
    uint32_t kind;
    bool depleted;
    double position[3];
} GatherResource;

typedef struct GatherGroundItem {
    uint32_t size;
    uint32_t id;
    uint32_t item;
    uint32_t quantity;
    double position[3];
} GatherGroundItem;

typedef struct GatherFixture {
    uint32_t size;
    uint32_t id;
    const char *type; // bank, door, store, or the id of a kind of station
    const char *name;
    double position[3];
    uint32_t leads_to; // a door's space
} GatherFixture;

// The player at this end, who is found by id but is not in the list. NULL unless joined.
GATHER_API const GatherPlayer *gather_self(const GatherClient *client);

GATHER_API uint32_t gather_player_count(const GatherClient *client);
GATHER_API const GatherPlayer *gather_player_at(const GatherClient *client, uint32_t index);
GATHER_API const GatherPlayer *gather_player(const GatherClient *client, uint32_t id);

GATHER_API uint32_t gather_resource_count(const GatherClient *client);
GATHER_API const GatherResource *gather_resource_at(const GatherClient *client, uint32_t index);
GATHER_API const GatherResource *gather_resource(const GatherClient *client, uint32_t id);

GATHER_API uint32_t gather_ground_item_count(const GatherClient *client);
GATHER_API const GatherGroundItem *gather_ground_item_at(const GatherClient *client,
                                                         uint32_t index);
GATHER_API const GatherGroundItem *gather_ground_item(const GatherClient *client, uint32_t id);

GATHER_API uint32_t gather_fixture_count(const GatherClient *client);
GATHER_API const GatherFixture *gather_fixture_at(const GatherClient *client, uint32_t index);
GATHER_API const GatherFixture *gather_fixture(const GatherClient *client, uint32_t id);

// Every place in the bag, in order. An empty one has item 0. There are more than the game's
// `bag_size` while the player still carries more from a time when bags were larger.
GATHER_API const GatherStack *gather_bag(const GatherClient *client, uint32_t *count);

// One stack for each item in the bank.
GATHER_API const GatherStack *gather_bank(const GatherClient *client, uint32_t *count);

#ifdef __cplusplus
}
#endif

#endif
