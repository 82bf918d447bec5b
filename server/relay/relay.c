#include "server/relay/relay.h"

#include "base/memory.h"
#include "base/prefetch.h"
#include "server/relay/delivery.h"
#include "server/relay/feed.h"
#include "server/relay/intake.h"
#include "server/relay/plan.h"
#include "server/relay/sight.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

Relay *relay_create(const RelayDef *def) {
    Relay *relay = memory_alloc(1, sizeof *relay);
    relay->rules = def->rules;
    relay->sink = def->sink;
    relay->load = (Load){.share = 1};
    relay->entries =
        aligned_alloc(ENTRY_PIECE_SIZE, POSE_DETAIL_COUNT * SLOT_SET_SIZE * sizeof(Entry));
    memory_require(relay->entries != NULL);
    sight_set_range(relay);
    return relay;
}

void relay_destroy(Relay *relay) {
    for (size_t slot = 0; slot < COUNT_OF(relay->players); slot++) {
        free(relay->players[slot]);
    }
    map_free(&relay->slots_by_player);
    free(relay->entries);
    free(relay);
}

void relay_set_rules(Relay *relay, const RelayRules *rules) {
    RelayRules was = relay->rules;
    relay->rules = *rules;
    if (rules->view_range_m != was.view_range_m) {
        sight_set_range(relay);
    }
    if (rules->total_budget_kbit_per_s != was.total_budget_kbit_per_s) {
        relay->load.cap = (Rate){0}; // a debt to a low cap could last for minutes
    }
    if (rules->use_legacy_hand_pose && !was.use_legacy_hand_pose) {
        for (uint16_t slot = 0; slot_set_next(&relay->grid.members, &slot); slot++) {
            intake_stop_body(relay, relay->players[slot]);
        }
    }
}

void relay_set_time(Relay *relay, uint64_t now_us) {
    relay->now_us = now_us;
    load_set_time(&relay->load, now_us);
    if (now_us >= relay->entries_expire_us) {
        memset(relay->entry_sizes, 0, sizeof relay->entry_sizes);
        relay->entries_expire_us = now_us + ENTRY_AGE_MAX_MS * US_PER_MS;
    }
}

static void send_what_is_due(Relay *relay) {
    feed_publish(relay);
    Appointment due;
    for (size_t done = 0; done < SLICE_NEWS && schedule_take(&relay->news, relay->now_us, &due);) {
        done += 1 + sight_send_news(relay, relay->players[due.slot]);
    }
    delivery_send_due(relay);
}

uint64_t relay_update(Relay *relay) {
    Appointment due;
    for (int i = 0; i < SLICE_UPKEEPS && schedule_take(&relay->upkeeps, relay->now_us, &due); i++) {
        intake_upkeep(relay, relay->players[due.slot]);
        feed_upkeep(relay, relay->players[due.slot]);
    }
    for (int i = 0; i < SLICE_SURVEYS && schedule_take(&relay->surveys, relay->now_us, &due); i++) {
        sight_survey(relay, relay->players[due.slot]);
    }
    send_what_is_due(relay);

    uint64_t next_us = MAX_OF(schedule_next_us(&relay->batches), load_ready_us(&relay->load));
    next_us = MIN_OF(next_us, schedule_next_us(&relay->news));
    next_us = MIN_OF(next_us, schedule_next_us(&relay->surveys));
    next_us = MIN_OF(next_us, schedule_next_us(&relay->upkeeps));
    return MAX_OF(next_us, relay->now_us);
}

void relay_join(Relay *relay, uint16_t slot, uint32_t player_id, uint32_t space, Root root) {
    assert(slot < PEERS_MAX && !relay->players[slot]);
    Player *player = memory_alloc(1, sizeof *player);
    player->slot = slot;
    player->player_id = player_id;
    player->intake.last_refusal = POSE_REFUSAL_COUNT;
    player->sight.resend_us = NEVER_US;
    relay->players[slot] = player;
    relay->player_count++;
    relay->slot_span = MAX_OF(relay->slot_span, (uint16_t)(slot + 1));
    map_put(&relay->slots_by_player, &player_id, sizeof player_id, slot);
    slot_set_add(&relay->asleep, slot);
    relay_move(relay, slot, space, root, true);
}

void relay_leave(Relay *relay, uint16_t slot) {
    Player *player = relay->players[slot];
    sight_leave(relay, player);
    grid_remove(&relay->grid, slot);
    SlotSet *sets[] = {&relay->changed, &relay->streaming, &relay->asleep};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        slot_set_remove(sets[i], slot);
    }
    Schedule *schedules[] = {&relay->upkeeps, &relay->surveys, &relay->news, &relay->batches};
    for (size_t i = 0; i < COUNT_OF(schedules); i++) {
        schedule_cancel(schedules[i], slot);
    }
    map_remove(&relay->slots_by_player, &player->player_id, sizeof player->player_id);
    relay->players[slot] = NULL;
    relay->player_count--;
    while (relay->slot_span > 0 && !relay->players[relay->slot_span - 1]) {
        relay->slot_span--;
    }
    free(player);
}

void relay_move(Relay *relay, uint16_t slot, uint32_t space, Root root, bool jumped) {
    Player *player = relay->players[slot];
    const Place *was = &relay->grid.places[slot];
    jumped = jumped || space != was->space;
    bool has_shifted = !position_equal(root.position, was->position);
    if (!jumped && !has_shifted && root.yaw == player->feed.yaw) {
        return;
    }
    grid_put(&relay->grid, slot, (Place){root.position, space});
    feed_move(relay, player, root.yaw, jumped);
    if (jumped) {
        relay->generations[slot]++;
        plan_clear(player);
        sight_jumped(relay, player);
    } else if (has_shifted) {
        sight_moved(relay, player);
    }
}

bool relay_is_synced(const Relay *relay, uint16_t slot) {
    const Sight *sight = &relay->players[slot]->sight;
    return sight->sees_count == sight->in_range_count;
}

size_t relay_viewers(const Relay *relay, uint16_t slot, uint16_t *viewers) {
    return slot_set_list(&relay->players[slot]->sight.seen_by, viewers);
}

static void take_preference(Relay *relay, Player *player, const PoseRequest *request) {
    if (request->type == POSE_RECORD_BUDGET) {
        player->budget.asked_kbit_per_s = request->budget_kbit_per_s;
    } else if (request->type == POSE_RECORD_FOLLOW) {
        player->plan.follow = request->follow;
        plan_hasten(relay, player);
    } else if (budget_take_report(&player->budget, request->report,
                                  relay->sink.link(relay->sink.context, player->slot),
                                  relay->rules.client_budget_kbit_per_s, relay->now_us)) {
        sight_owe_resend(relay, player, RESEND_LONG_WAIT_US);
    }
}

void relay_prefetch(const Relay *relay, uint16_t slot) {
    if (relay->players[slot]) {
        prefetch_bytes(relay->players[slot], offsetof(Player, counters.poses_delivered));
        prefetch_bytes(feed_entry(relay, slot, POSE_DETAIL_FINE), 2 * CACHE_LINE_SIZE);
    }
}

bool relay_receive(Relay *relay, uint16_t slot, const Record *record) {
    Player *player = relay->players[slot];
    PoseRequest request;
    bool is_whole = pose_request_read(record, &request);
    if (record->type > POSE_RECORD_HANDS) {
        if (is_whole) {
            take_preference(relay, player, &request);
        }
        return false;
    }
    // With time to spare, even poses that arrive together are each delivered.
    if (!load_is_busy(&relay->load) && player->feed.is_unsent) {
        send_what_is_due(relay);
    }
    return intake_pose(relay, player, &request, is_whole);
}

RelayCounters relay_counters(const Relay *relay) {
    return relay->counters;
}

RelayPlayerStatus relay_player_status(const Relay *relay, uint16_t slot) {
    const Player *player = relay->players[slot];
    return (RelayPlayerStatus){
        .counters = player->counters,
        .last_refusal = player->intake.last_refusal,
        .last_refusal_us = player->intake.last_refusal_us,
        .last_body_us = player->feed.body_us,
        .lost = feed_is_lost(player),
        .drawn = player->feed.drawn,
        .sees = player->sight.sees_count,
        .seen_by = relay->viewer_counts[slot],
        .budget_kbit_per_s = (uint32_t)(delivery_bytes_per_s(relay, player) / BYTES_PER_S_PER_KBIT),
        .loss = player->budget.loss,
    };
}

const char *relay_refusal_word(PoseRefusal refusal) {
    static const char *const WORDS[POSE_REFUSAL_COUNT] = {"legacy", "notOwner", "malformed",
                                                          "clock",  "order",    "rate"};
    assert(refusal < POSE_REFUSAL_COUNT);
    return WORDS[refusal];
}
