#include "server/host/safety/blocks.h"

#include "base/map.h"

#include <assert.h>
#include <stdlib.h>

struct Blocks {
    Journal *journal;
    ARRAY(PlayerBlocks) lists;
    ARRAY(size_t) unused; // among those
    Map indices;          // by player, of those who have a part in a block
};

typedef struct {
    int64_t player_id;
    int64_t blocked_id;
} BlockRow;

static const Column COLUMNS[] = {COLUMN(BlockRow, player_id, COLUMN_INTEGER),
                                 COLUMN(BlockRow, blocked_id, COLUMN_INTEGER)};
const Table BLOCKS_TABLE = {"blocks", sizeof(BlockRow), COLUMNS, COUNT_OF(COLUMNS), 2};

// The same rows, for deleting them by who is blocked.
static const Column REVERSED_COLUMNS[] = {COLUMN(BlockRow, blocked_id, COLUMN_INTEGER),
                                          COLUMN(BlockRow, player_id, COLUMN_INTEGER)};
static const Table REVERSED_TABLE = {"blocks", sizeof(BlockRow), REVERSED_COLUMNS, 2, 2};

const PlayerBlocks *blocks_of(const Blocks *blocks, uint32_t player_id) {
    static const PlayerBlocks NONE = {0};
    size_t index;
    return map_get(&blocks->indices, &player_id, sizeof player_id, &index)
               ? &blocks->lists.items[index]
               : &NONE;
}

static PlayerBlocks *lists_to_change(Blocks *blocks, uint32_t player_id) {
    size_t index = blocks->lists.count;
    if (!map_get(&blocks->indices, &player_id, sizeof player_id, &index)) {
        if (blocks->unused.count > 0) {
            index = blocks->unused.items[--blocks->unused.count];
        } else {
            ARRAY_PUSH(&blocks->lists, (PlayerBlocks){0});
        }
        map_put(&blocks->indices, &player_id, sizeof player_id, index);
    }
    return &blocks->lists.items[index];
}

static void drop_if_empty(Blocks *blocks, uint32_t player_id) {
    PlayerBlocks *own = lists_to_change(blocks, player_id);
    if (own->blocked.count + own->blocked_by.count == 0) {
        free(own->blocked.items);
        free(own->blocked_by.items);
        *own = (PlayerBlocks){0};
        ARRAY_PUSH(&blocks->unused, (size_t)(own - blocks->lists.items));
        map_remove(&blocks->indices, &player_id, sizeof player_id);
    }
}

static bool has_blocked(const Blocks *blocks, uint32_t player_id, uint32_t other_id) {
    const PlayerBlocks *own = blocks_of(blocks, player_id);
    for (size_t i = 0; i < own->blocked.count; i++) {
        if (own->blocked.items[i] == other_id) {
            return true;
        }
    }
    return false;
}

bool blocks_separate(const Blocks *blocks, uint32_t a, uint32_t b) {
    return has_blocked(blocks, a, b) || has_blocked(blocks, b, a);
}

static void remember(Blocks *blocks, uint32_t player_id, uint32_t other_id) {
    PlayerBlocks *own = lists_to_change(blocks, player_id);
    ARRAY_PUSH(&own->blocked, other_id);
    PlayerBlocks *theirs = lists_to_change(blocks, other_id);
    ARRAY_PUSH(&theirs->blocked_by, player_id);
}

static void forget(Blocks *blocks, uint32_t player_id, uint32_t other_id) {
    PlayerBlocks *own = lists_to_change(blocks, player_id);
    ARRAY_DROP(&own->blocked, other_id);
    PlayerBlocks *theirs = lists_to_change(blocks, other_id);
    ARRAY_DROP(&theirs->blocked_by, player_id);
    drop_if_empty(blocks, player_id);
    drop_if_empty(blocks, other_id);
}

bool blocks_set(Blocks *blocks, uint32_t player_id, uint32_t other_id, bool is_blocked) {
    assert(player_id != other_id);
    BlockRow row = {player_id, other_id};
    if (has_blocked(blocks, player_id, other_id) == is_blocked) {
        return true;
    }
    if (!is_blocked) {
        forget(blocks, player_id, other_id);
        journal_delete(blocks->journal, &BLOCKS_TABLE, &row, BLOCKS_TABLE.key_count);
        return true;
    }
    if (blocks_of(blocks, player_id)->blocked.count >= BLOCKS_PER_PLAYER_MAX) {
        return false;
    }
    remember(blocks, player_id, other_id);
    journal_put(blocks->journal, &BLOCKS_TABLE, &row);
    return true;
}

static bool restore_row(void *blocks, const void *stored, Error *error) {
    const BlockRow *row = stored;
    if (row->player_id == row->blocked_id || MIN_OF(row->player_id, row->blocked_id) < 1 ||
        MAX_OF(row->player_id, row->blocked_id) > UINT32_MAX) {
        return error_set(error, "it does not name two players");
    }
    remember(blocks, (uint32_t)row->player_id, (uint32_t)row->blocked_id);
    return true;
}

void blocks_load(Blocks *blocks, RowSource rows) {
    rows.read(rows.source, &BLOCKS_TABLE, restore_row, blocks);
}

void blocks_unload(Blocks *blocks, uint32_t player_id) {
    const PlayerBlocks *own;
    while ((own = blocks_of(blocks, player_id))->blocked.count > 0) {
        forget(blocks, player_id, own->blocked.items[0]);
    }
}

void blocks_erase_player(Blocks *blocks, uint32_t player_id) {
    blocks_unload(blocks, player_id);
    const PlayerBlocks *own;
    while ((own = blocks_of(blocks, player_id))->blocked_by.count > 0) {
        forget(blocks, own->blocked_by.items[0], player_id);
    }
    BlockRow row = {player_id, player_id};
    journal_delete(blocks->journal, &BLOCKS_TABLE, &row, 1);
    journal_delete(blocks->journal, &REVERSED_TABLE, &row, 1);
}

Blocks *blocks_create(Journal *journal) {
    Blocks *blocks = memory_alloc(1, sizeof *blocks);
    blocks->journal = journal;
    return blocks;
}

void blocks_destroy(Blocks *blocks) {
    for (size_t i = 0; i < blocks->lists.count; i++) {
        free(blocks->lists.items[i].blocked.items);
        free(blocks->lists.items[i].blocked_by.items);
    }
    free(blocks->lists.items);
    free(blocks->unused.items);
    map_free(&blocks->indices);
    free(blocks);
}
