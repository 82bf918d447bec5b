#include "tests/server/game/support/stage.h"

#include <stdlib.h>

static bool reports_change(MessageType type) {
    switch (type) {
    case MESSAGE_BAG_UPDATED:
    case MESSAGE_BANK_UPDATED:
    case MESSAGE_ITEM_GAINED:
    case MESSAGE_XP_GAINED:
    case MESSAGE_LEVEL_GAINED:
    case MESSAGE_EQUIPMENT_UPDATED:
    case MESSAGE_RESOURCE_DEPLETED:
    case MESSAGE_RESOURCE_RESPAWNED:
        return true;
    default:
        return false;
    }
}

static void receive(Stage *stage, uint16_t slot, const uint8_t *records, size_t size) {
    Stream packet = stream_reader(records, size, NULL, 0);
    Record record;
    while (record_next(&packet, &record)) {
        Message message;
        MessageText text;
        REQUIRE(message_read(&record, FROM_SERVER, &message, &text) == MESSAGE_READ_OK);
        sight_take(&stage->sights[slot], &message);
        stage->room[slot]--;
    }
}

static void send_to(void *context, uint16_t slot, const Message *message, CommitNumber after) {
    Stage *stage = context;
    REQUIRE(stage->online[slot]);
    REQUIRE(after <= journal_latest(&stage->journal));
    REQUIRE(stage->joining || !reports_change(message->type) || after > stage->journal.committed);
    stage->awaited = MAX_OF(stage->awaited, after);
    uint8_t bytes[RECORD_SIZE_MAX];
    Stream packet = stream_writer(bytes, sizeof bytes);
    message_write(&packet, message);
    REQUIRE(!packet.failed);
    receive(stage, slot, bytes, packet.at);
}

static void broadcast(void *context, uint16_t slot, const Message *message, CommitNumber after) {
    Stage *stage = context;
    REQUIRE(stage->online[slot]);
    for (uint16_t viewer = 0; viewer < (uint16_t)SIGHT_PLAYERS; viewer++) {
        if (stage->online[viewer]) {
            send_to(stage, viewer, message, after);
        }
    }
}

static void moved(void *context, uint16_t slot, uint32_t space, Root root, bool jumped) {
    Sight *sight = &((Stage *)context)->sights[slot];
    REQUIRE(sight->space == space);
    REQUIRE(!jumped || position_equal(sight->root.position, root.position));
    sight->root = root;
}

static bool has_room(void *context, uint16_t slot) {
    return ((Stage *)context)->room[slot] > 0;
}

static void start(Stage *stage, Content *content) {
    stage->game = game_create(&(GameDef){.content = content,
                                         .rules = stage->rules,
                                         .seed = stage->seed++,
                                         .journal = &stage->journal,
                                         .stored = memory_store_source(stage->store),
                                         .sink = {stage, send_to, broadcast, moved, has_room},
                                         .now_us = stage->now_us});
    stage_settle(stage);
}

static void crash(Stage *stage) {
    game_destroy(stage->game);
    journal_free(&stage->journal);
    stage->journal = (Journal){0};
    for (uint16_t slot = 0; slot < (uint16_t)SIGHT_PLAYERS; slot++) {
        stage->online[slot] = false;
        sight_free(&stage->sights[slot]);
    }
}

Stage *stage_create(Content *content, uint64_t seed) {
    Stage *stage = memory_alloc(1, sizeof *stage);
    stage->rules = (GameRules){.tick_ms = STAGE_TICK_MS,
                               .speed_max_m_per_s = STAGE_SPEED_M_PER_S,
                               .hop_max_m = STAGE_HOP_M,
                               .resource_range_m = STAGE_RANGE_M};
    stage->store = memory_store_create();
    stage->seed = seed;
    start(stage, content);
    stage_join(stage, ANN);
    stage_join(stage, BOB);
    return stage;
}

void stage_destroy(Stage *stage) {
    crash(stage);
    memory_store_destroy(stage->store);
    free(stage);
}

void stage_restart(Stage *stage, Content *content) {
    crash(stage);
    stage->now_us = 0;
    start(stage, content);
}

static void introduce(Stage *stage, uint16_t viewer, uint16_t subject) {
    uint8_t bytes[RECORD_SIZE_MAX];
    Stream records = stream_writer(bytes, sizeof bytes);
    game_describe(stage->game, subject, &records);
    REQUIRE(!records.failed);
    stage->sights[viewer].players[subject] = (SeenPlayer){0};
    receive(stage, viewer, bytes, records.at);
}

void stage_join(Stage *stage, uint16_t slot) {
    sight_free(&stage->sights[slot]);
    stage->online[slot] = true;
    stage->room[slot] = INT64_MAX;
    stage->joining = true;
    game_join(stage->game, slot, slot + 1U, &(Appearance){"", HEIGHT_DEFAULT_MM, false});
    stage->joining = false;
    for (uint16_t other = 0; other < (uint16_t)SIGHT_PLAYERS; other++) {
        if (stage->online[other] && other != slot) {
            introduce(stage, slot, other);
            introduce(stage, other, slot);
        }
    }
    stage_settle(stage);
}

void stage_leave(Stage *stage, uint16_t slot) {
    game_leave(stage->game, slot);
    stage->online[slot] = false;
    stage_settle(stage);
}

void stage_settle(Stage *stage) {
    do {
        stage->due_us = game_update(stage->game);
    } while (stage->due_us <= stage->now_us);
    if (!stage->journal.failing) {
        memory_store_commit(stage->store, &stage->journal);
    }
}

static void wake_at(Stage *stage, uint64_t now_us) {
    stage->now_us = now_us;
    game_set_time(stage->game, now_us, (int64_t)(now_us / US_PER_S));
    stage_settle(stage);
}

void stage_run_ms(Stage *stage, uint64_t ms) {
    uint64_t end_us = stage->now_us + ms * US_PER_MS;
    while (stage->due_us <= end_us) {
        stage->wake_ups++;
        wake_at(stage, stage->due_us);
    }
    stage->now_us = end_us;
    game_set_time(stage->game, end_us, (int64_t)(end_us / US_PER_S));
}

void stage_run_ticks(Stage *stage, uint64_t ticks) {
    stage_run_ms(stage, ticks * stage->rules.tick_ms);
}

void stage_stall_ms(Stage *stage, uint64_t ms) {
    wake_at(stage, stage->now_us + ms * US_PER_MS);
}
