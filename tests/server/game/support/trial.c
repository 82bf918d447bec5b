#include "tests/server/game/support/trial.h"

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
    case MESSAGE_RESOURCE_MOVED:
        return true;
    default:
        return false;
    }
}

static void receive(Trial *trial, uint16_t slot, const uint8_t *records, size_t size) {
    Stream packet = stream_reader(records, size, NULL, 0);
    Record record;
    while (record_next(&packet, &record)) {
        Message message;
        MessageText text;
        REQUIRE(message_read(&record, FROM_SERVER, &message, &text) == MESSAGE_READ_OK);
        view_take(&trial->views[slot], &message);
        trial->room[slot]--;
    }
}

static void send_to(void *context, uint16_t slot, const Message *message, CommitNumber after) {
    Trial *trial = context;
    REQUIRE(trial->online[slot]);
    REQUIRE(after <= journal_latest(&trial->journal));
    REQUIRE(trial->joining || !reports_change(message->type) || after > trial->journal.committed);
    trial->awaited = MAX_OF(trial->awaited, after);
    uint8_t bytes[RECORD_SIZE_MAX];
    Stream packet = stream_writer(bytes, sizeof bytes);
    message_write(&packet, message);
    REQUIRE(!packet.failed);
    receive(trial, slot, bytes, packet.at);
}

static void broadcast(void *context, uint16_t slot, const Message *message, CommitNumber after) {
    Trial *trial = context;
    REQUIRE(trial->online[slot]);
    for (uint16_t viewer = 0; viewer < (uint16_t)VIEW_PLAYERS; viewer++) {
        if (trial->online[viewer]) {
            send_to(trial, viewer, message, after);
        }
    }
}

static void moved(void *context, uint16_t slot, uint32_t space, Root root, bool jumped) {
    ClientView *view = &((Trial *)context)->views[slot];
    REQUIRE(view->space == space);
    REQUIRE(!jumped || position_equal(view->root.position, root.position));
    view->root = root;
}

static bool has_room(void *context, uint16_t slot) {
    return ((Trial *)context)->room[slot] > 0;
}

static void start(Trial *trial, Content *content) {
    trial->game = game_create(
        &(GameDef){.content = content,
                   .rules = trial->rules,
                   .seed = trial->seed++,
                   .journal = &trial->journal,
                   .stored = memory_store_source(trial->store),
                   .callbacks = {trial, send_to, broadcast, moved, .has_room = has_room},
                   .now_us = trial->now_us});
    game_load_character(trial->game, 0, memory_store_source(trial->store)); // which has them all
    trial_settle(trial);
}

static void crash(Trial *trial) {
    game_destroy(trial->game);
    journal_free(&trial->journal);
    trial->journal = (Journal){0};
    for (uint16_t slot = 0; slot < (uint16_t)VIEW_PLAYERS; slot++) {
        trial->online[slot] = false;
        view_free(&trial->views[slot]);
    }
}

Trial *trial_create(Content *content, uint64_t seed) {
    Trial *trial = memory_alloc(1, sizeof *trial);
    trial->rules = (GameRules){.tick_ms = TRIAL_TICK_MS,
                               .speed_max_m_per_s = TRIAL_SPEED_M_PER_S,
                               .hop_max_m = TRIAL_HOP_M,
                               .resource_range_m = TRIAL_RANGE_M};
    trial->store = memory_store_create();
    trial->seed = seed;
    start(trial, content);
    trial_join(trial, ANN);
    trial_join(trial, BOB);
    return trial;
}

void trial_destroy(Trial *trial) {
    crash(trial);
    memory_store_destroy(trial->store);
    free(trial);
}

void trial_restart(Trial *trial, Content *content) {
    crash(trial);
    trial->now_us = 0;
    start(trial, content);
}

static void introduce(Trial *trial, uint16_t viewer, uint16_t subject) {
    uint8_t bytes[RECORD_SIZE_MAX];
    Stream records = stream_writer(bytes, sizeof bytes);
    game_describe(trial->game, subject, &records);
    REQUIRE(!records.failed);
    trial->views[viewer].players[subject] = (SeenPlayer){0};
    receive(trial, viewer, bytes, records.at);
}

void trial_join(Trial *trial, uint16_t slot) {
    view_free(&trial->views[slot]);
    trial->online[slot] = true;
    trial->room[slot] = INT64_MAX;
    trial->joining = true;
    game_join(trial->game, slot, slot + 1U, &(Appearance){"", HEIGHT_DEFAULT_MM, false});
    trial->joining = false;
    for (uint16_t other = 0; other < (uint16_t)VIEW_PLAYERS; other++) {
        if (trial->online[other] && other != slot) {
            introduce(trial, slot, other);
            introduce(trial, other, slot);
        }
    }
    trial_settle(trial);
}

void trial_leave(Trial *trial, uint16_t slot) {
    game_leave(trial->game, slot);
    trial->online[slot] = false;
    trial_settle(trial);
}

void trial_settle(Trial *trial) {
    do {
        trial->due_us = game_update(trial->game);
    } while (trial->due_us <= trial->now_us);
    if (!trial->journal.failing) {
        memory_store_commit(trial->store, &trial->journal);
    }
}

static void wake_at(Trial *trial, uint64_t now_us) {
    trial->now_us = now_us;
    game_set_time(trial->game, now_us, (int64_t)(now_us / US_PER_S));
    trial_settle(trial);
}

void trial_run_ms(Trial *trial, uint64_t ms) {
    uint64_t end_us = trial->now_us + ms * US_PER_MS;
    while (trial->due_us <= end_us) {
        trial->wake_ups++;
        wake_at(trial, trial->due_us);
    }
    trial->now_us = end_us;
    game_set_time(trial->game, end_us, (int64_t)(end_us / US_PER_S));
}

void trial_run_ticks(Trial *trial, uint64_t ticks) {
    trial_run_ms(trial, ticks * trial->rules.tick_ms);
}

void trial_stall_ms(Trial *trial, uint64_t ms) {
    wake_at(trial, trial->now_us + ms * US_PER_MS);
}
