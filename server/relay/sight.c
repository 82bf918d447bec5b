#include "server/relay/sight.h"

#include "server/relay/delivery.h"
#include "server/relay/feed.h"
#include "server/relay/plan.h"

#define STATE_RECORD_SIZE_MAX 16

// In a busy server news waits as poses do, so that many arrivals share a packet.
static void owe_news(Relay *relay, uint16_t viewer) {
    schedule_by(&relay->news, viewer,
                load_next_batch_us(&relay->load, relay->player_count, viewer, relay->now_us));
}

void sight_set_range(Relay *relay) {
    float range_m = relay->rules.view_range_m;
    grid_set_reach(&relay->grid, range_m + MAX_OF(range_m * HYSTERESIS_SHARE, HYSTERESIS_MIN_M));
    for (uint16_t slot = 0; slot_set_next(&relay->grid.members, &slot); slot++) {
        schedule_by(&relay->surveys, slot, relay->now_us);
    }
}

static void gain(Relay *relay, Player *viewer, uint16_t subject) {
    slot_set_add(&viewer->sight.in_range, subject);
    viewer->sight.in_range_count++;
    owe_news(relay, viewer->slot);
}

// Returns whether the viewer had been told of the subject.
static bool lose(Relay *relay, Player *viewer, Player *subject) {
    slot_set_remove(&viewer->sight.in_range, subject->slot);
    viewer->sight.in_range_count--;
    if (!slot_set_has(&viewer->sight.sees, subject->slot)) {
        return false;
    }
    slot_set_remove(&viewer->sight.sees, subject->slot);
    slot_set_remove(&viewer->sight.state_owed, subject->slot);
    viewer->sight.sees_count--;
    plan_forget(viewer, subject->slot);
    slot_set_remove(&subject->sight.seen_by, viewer->slot);
    relay->viewer_counts[subject->slot]--;
    return true;
}

static void lose_and_tell(Relay *relay, Player *viewer, Player *subject) {
    if (lose(relay, viewer, subject)) {
        relay->sink.left(relay->sink.context, viewer->slot, subject->slot);
    }
}

void sight_survey(Relay *relay, Player *player) {
    Sight *sight = &player->sight;
    sight->surveyed_us = relay->now_us;
    SlotSet found;
    grid_find(&relay->grid, player->slot, relay->rules.view_range_m, &sight->in_range, &found);

    uint16_t others[SLOT_SET_SIZE];
    size_t count = slot_set_list_except(&sight->in_range, &found, others);
    for (size_t i = 0; i < count; i++) {
        lose_and_tell(relay, player, relay->players[others[i]]);
        lose_and_tell(relay, relay->players[others[i]], player);
    }
    count = slot_set_list_except(&found, &sight->in_range, others);
    load_count_offered(&relay->load, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        gain(relay, player, others[i]);
        gain(relay, relay->players[others[i]], player->slot);
    }
}

void sight_moved(Relay *relay, Player *player) {
    const Sight *sight = &player->sight;
    uint64_t wait_us = SURVEY_WAIT_US + sight->in_range_count * SURVEY_WAIT_PER_PLAYER_US;
    schedule_by(&relay->surveys, player->slot, sight->surveyed_us + wait_us);
}

void sight_jumped(Relay *relay, Player *player) {
    sight_survey(relay, player);
    for (uint16_t viewer = 0; slot_set_next(&player->sight.seen_by, &viewer); viewer++) {
        relay->sink.jumped(relay->sink.context, viewer, player->slot,
                           relay->generations[player->slot]);
        sight_owe_resend(relay, relay->players[viewer], RESEND_LONG_WAIT_US);
        plan_notice(relay, relay->players[viewer], player->slot);
    }
}

void sight_leave(Relay *relay, Player *player) {
    for (uint16_t other = 0; slot_set_next(&player->sight.in_range, &other); other++) {
        lose(relay, player, relay->players[other]);
        lose_and_tell(relay, relay->players[other], player);
    }
}

void sight_owe_state(Relay *relay, const Player *subject) {
    load_count_offered(&relay->load, relay->viewer_counts[subject->slot]);
    for (uint16_t viewer = 0; slot_set_next(&subject->sight.seen_by, &viewer); viewer++) {
        slot_set_add(&relay->players[viewer]->sight.state_owed, subject->slot);
        owe_news(relay, viewer);
    }
}

void sight_owe_resend(Relay *relay, Player *viewer, uint64_t wait_us) {
    viewer->sight.resend_us = MIN_OF(viewer->sight.resend_us, relay->now_us + wait_us);
    schedule_by(&relay->news, viewer->slot, viewer->sight.resend_us);
}

static size_t announce(Relay *relay, Player *viewer) {
    Sight *sight = &viewer->sight;
    uint16_t slots[SLOT_SET_SIZE];
    size_t count = slot_set_list_except(&sight->in_range, &sight->sees, slots);
    size_t done = 0;
    for (; done < count; done++) {
        uint16_t slot = slots[done];
        if (!relay->sink.entered(relay->sink.context, viewer->slot, slot,
                                 relay->generations[slot])) {
            schedule_by(&relay->news, viewer->slot, relay->now_us + NEWS_RETRY_US);
            break;
        }
        Player *subject = relay->players[slot];
        slot_set_add(&sight->sees, slot);
        sight->sees_count++;
        slot_set_add(&subject->sight.seen_by, viewer->slot);
        relay->viewer_counts[slot]++;
        plan_notice(relay, viewer, slot);
        if (feed_has_state(subject)) {
            slot_set_add(&sight->state_owed, slot);
        }
        // The announcement has the root. The pose follows with the resend, if not before.
        viewer->sent[slot] = relay->versions[slot];
    }
    if (done > 0) {
        sight_owe_resend(relay, viewer, RESEND_WAIT_US);
    }
    return done;
}

static size_t send_states(Relay *relay, Player *viewer) {
    uint16_t slots[SLOT_SET_SIZE];
    size_t count = slot_set_list(&viewer->sight.state_owed, slots);
    for (size_t i = 0; i < count; i++) {
        uint8_t record[STATE_RECORD_SIZE_MAX];
        Stream stream = stream_writer(record, sizeof record);
        feed_write_state(relay->players[slots[i]], &stream);
        relay->sink.send_reliable(relay->sink.context, viewer->slot, record, stream.at);
        slot_set_remove(&viewer->sight.state_owed, slots[i]);
    }
    return count;
}

// While announcements may still be on their way, the entries can overtake them again.
static void resend(Relay *relay, Player *viewer) {
    viewer->sight.resend_us = NEVER_US;
    delivery_owe_all(relay, viewer);
    if (relay->sink.link(relay->sink.context, viewer->slot).has_reliable_unsent) {
        sight_owe_resend(relay, viewer, RESEND_LONG_WAIT_US);
    }
}

size_t sight_send_news(Relay *relay, Player *viewer) {
    if (viewer->sight.resend_us <= relay->now_us) {
        resend(relay, viewer);
    }
    schedule_by(&relay->news, viewer->slot, viewer->sight.resend_us);
    size_t announced = announce(relay, viewer);
    return announced + send_states(relay, viewer);
}
