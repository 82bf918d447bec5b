// Who has blocked whom. Only the one who made a block can lift it, but it holds both ways.
// Only the blocks that residents have made are here.
#pragma once

#include "base/memory.h"
#include "server/journal/journal.h"

enum {
    BLOCKS_PER_PLAYER_MAX = 1000
};

typedef struct Blocks Blocks;

typedef struct {
    ARRAY(uint32_t) blocked;
    ARRAY(uint32_t) blocked_by;
} PlayerBlocks;

extern const Table BLOCKS_TABLE;

Blocks *blocks_create(Journal *journal);
void blocks_destroy(Blocks *blocks);

// Takes in every block that `rows` has.
void blocks_load(Blocks *blocks, RowSource rows);

// Forgets those that the player has made.
void blocks_unload(Blocks *blocks, uint32_t player_id);

// Deletes every block by or of a resident, whoever made it.
void blocks_erase_player(Blocks *blocks, uint32_t player_id);

// Never NULL. It lasts until the next change.
const PlayerBlocks *blocks_of(const Blocks *blocks, uint32_t player_id);

// Whether either has blocked the other.
bool blocks_separate(const Blocks *blocks, uint32_t a, uint32_t b);

// Returns false if that would be one block too many.
bool blocks_set(Blocks *blocks, uint32_t player_id, uint32_t other_id, bool is_blocked);
