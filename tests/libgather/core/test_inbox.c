// What a client makes of records that a healthy server seldom or never sends in this order.
#include "base/humanoid.h"
#include "libgather/core/state.h"
#include "tests/protocol/pose/blocks.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <string.h>

enum {
    GUEST = 90,
    SLOT = 77,
    GENERATION = 5
};

static Sim *sim;
static GatherClient *client;
static uint8_t bytes[SERVER_PACKET_SIZE_MAX];
static Stream packet;

// Seals the packet as the server would, and leaves only its events in the queue.
static void deliver(void) {
    event_queue_clear(&client->events);
    NoiseChannel server = {.sending = client->connection.channel.receiving};
    noise_encrypt(&server, bytes, packet.at);
    client_link_received(client, ROUTE_RELIABLE, bytes, packet.at + CIPHER_TAG_SIZE);
    packet = stream_writer(bytes, sizeof bytes - CIPHER_TAG_SIZE);
}

static void add_guest(uint32_t id, const char *name) {
    PlayerEnteredMessage entered = {id, SLOT, GENERATION, name, .appearance = {"", 1600, false}};
    message_write(&packet, &(Message){MESSAGE_PLAYER_ENTERED, .player_entered = entered});
}

static void start(void) {
    sim = sim_create(&(SimDef){.seed = 1});
    client = sim_join(sim, "Ada")->client;
    packet = stream_writer(bytes, sizeof bytes - CIPHER_TAG_SIZE);
    add_guest(GUEST, "Guest");
    deliver();
}

static void stop(void) {
    sim_destroy(sim);
}

// Its time and its place rise with its sequence.
static void add_body(uint16_t slot, uint8_t generation, uint32_t sequence) {
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    PoseFrame frame;
    pose_frame_from_body(&frame, &body);
    frame.sequence = sequence;
    frame.time_ms = frame.root_time_ms = gather_server_time_ms(client) + sequence;
    frame.root.position.mm[0] = (int32_t)sequence * 1000;
    frame.shape.generation = generation;
    BlockDraft draft = {0};
    block_add(&draft, slot, sequence, &frame, 0, (PoseBaseline){0});
    Record record = block_finish(&draft, (uint16_t)sequence, 0);
    record_write(&packet, &record);
}

static void add_loss(uint32_t sequence) {
    pose_state_write(&packet, &(PoseState){.slot = SLOT, .lost = true, .body_sequence = sequence});
}

static uint32_t count_events(GatherEventType type) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < gather_event_count(client); i++) {
        count += gather_event(client, i)->type == type;
    }
    return count;
}

START_TEST(an_entry_that_does_not_match_the_announcement_is_dropped) {
    add_body(SLOT, GENERATION - 1, 1);
    add_body(SLOT + 1, GENERATION, 1);
    add_body(PEERS_MAX - 1, GENERATION, 1);
    deliver();
    ck_assert_uint_eq(gather_event_count(client), 0);
    GatherStats stats = {.size = sizeof stats};
    gather_stats(client, &stats);
    ck_assert_uint_eq(stats.poses_dropped, 3);
}
END_TEST

START_TEST(repeated_and_late_entries_change_nothing_across_the_wrap) {
    const uint32_t sequences[] = {UINT32_MAX, 1, 1, 0, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(sequences); i++) {
        add_body(SLOT, GENERATION, sequences[i]);
    }
    deliver();
    ck_assert_uint_eq(count_events(GATHER_EVENT_BODY_POSE), 2);
    ck_assert_uint_eq(count_events(GATHER_EVENT_PLAYER_MOVED), 2);
    ck_assert_double_eq(gather_player(client, GUEST)->position[0], 1);
}
END_TEST

START_TEST(a_loss_and_a_body_are_ordered_by_sequence_and_not_by_arrival) {
    add_body(SLOT, GENERATION, 10);
    add_loss(9);
    deliver();
    ck_assert(gather_player(client, GUEST)->tracked);

    add_loss(12);
    add_loss(12);
    add_body(SLOT, GENERATION, 11);
    deliver();
    ck_assert_uint_eq(count_events(GATHER_EVENT_BODY_LOST), 1);
    ck_assert(!gather_player(client, GUEST)->tracked);

    add_body(SLOT, GENERATION, 13);
    add_loss(13);
    deliver();
    ck_assert_uint_eq(count_events(GATHER_EVENT_BODY_POSE), 1);
    ck_assert_uint_eq(count_events(GATHER_EVENT_BODY_LOST), 1);
}
END_TEST

START_TEST(each_event_shows_its_own_moment_although_the_player_is_gone) {
    for (uint32_t item = 1; item <= 2; item++) {
        Equipment equipment = {1, {{GATHER_SLOT_WEAPON, item, 1}}};
        message_write(&packet, &(Message){MESSAGE_EQUIPMENT_UPDATED,
                                          .equipment_updated = {GUEST, equipment}});
    }
    add_guest(GUEST + 1, "Next in that slot");
    deliver();
    ck_assert_uint_eq(gather_event(client, 0)->player->equipment[0].item, 1);
    ck_assert_uint_eq(gather_event(client, 1)->player->equipment[0].item, 2);
    ck_assert_int_eq(gather_event(client, 2)->type, GATHER_EVENT_PLAYER_LEFT);
    ck_assert_str_eq(gather_event(client, 2)->player->name, "Guest");
    ck_assert_ptr_null(gather_event(client, 4));
    ck_assert_ptr_null(gather_player(client, GUEST));
    ck_assert_str_eq(gather_player_at(client, 0)->name, "Next in that slot");
}
END_TEST

START_TEST(a_list_of_more_than_65535_things_is_kept_whole) {
    uint32_t before = gather_resource_count(client);
    for (uint32_t i = 0; i < 70000; i++) {
        message_write(&packet, &(Message){MESSAGE_RESOURCE_ENTERED,
                                          .resource_entered = {5000000 + i, i, {{0}}, false}});
        if (i % 500 == 499) {
            deliver();
        }
    }
    message_write(&packet, &(Message){MESSAGE_RESOURCE_LEFT, .resource_left = {5000000}});
    deliver();
    ck_assert_uint_eq(gather_resource_count(client), before + 69999);
    ck_assert_uint_eq(gather_resource(client, 5069999)->kind, 69999);
}
END_TEST

START_TEST(the_bank_and_the_catalog_follow_their_updates) {
    const BankUpdatedMessage updates[] = {{3, 10}, {4, 1}, {3, 7}, {4, 0}, {9, 0}};
    for (size_t i = 0; i < COUNT_OF(updates); i++) {
        message_write(&packet, &(Message){MESSAGE_BANK_UPDATED, .bank_updated = updates[i]});
    }
    uint32_t mining = gather_catalog_find(client, GATHER_TABLE_SKILLS, "mining");
    message_write(&packet, &(Message){MESSAGE_SKILL_UPDATED, .skill_updated = {mining, 2, 875}});
    message_write(&packet, &(Message){MESSAGE_SKILL_DEFINED, .skill_defined = {mining, "mining"}});
    message_write(&packet, &(Message){MESSAGE_SKILL_DEFINED, .skill_defined = {200, "herblore"}});
    deliver();
    uint32_t count;
    ck_assert_uint_eq(gather_bank(client, &count)->quantity, 7);
    ck_assert_uint_eq(count, 1);
    ck_assert_double_eq(gather_skill(client, mining)->xp, 87.5);
    ck_assert_uint_eq(count_events(GATHER_EVENT_CATALOG), 1);
    ck_assert_uint_eq(gather_catalog_count(client, GATHER_TABLE_SKILLS), 200);
    ck_assert_ptr_null(gather_skill(client, 199));
    ck_assert_str_eq(gather_catalog_id(client, GATHER_TABLE_SKILLS, 201), "");
}
END_TEST

START_TEST(what_a_later_release_adds_is_skipped_and_what_is_broken_ends_the_connection) {
    const uint8_t left[] = {GUEST, 1, 2, 3};
    record_write(&packet, &(Record){9999, left, sizeof left});
    record_write(&packet, &(Record){RECORD_POSE_LAST, left, sizeof left});
    record_write(&packet, &(Record){MESSAGE_PLAYER_LEFT, left, sizeof left});
    deliver();
    ck_assert_uint_eq(gather_event_count(client), 1);
    ck_assert_uint_eq(gather_player_count(client), 0);

    record_write(&packet, &(Record){MESSAGE_PLAYER_LEFT, left, 0});
    deliver();
    gather_poll(client);
    ck_assert_str_eq(gather_event(client, gather_event_count(client) - 1)->reason, "protocol");
}
END_TEST

START_TEST(the_players_own_tool_is_hidden_when_the_link_is_lost) {
    GatheringToolShowMessage tool = {gather_self(client)->id, 1, GATHER_SLOT_WEAPON, 1};
    message_write(&packet, &(Message){MESSAGE_GATHERING_TOOL_SHOW, .gathering_tool_show = tool});
    deliver();
    client_link_closed(client, 0);
    gather_poll(client);
    ck_assert_uint_eq(count_events(GATHER_EVENT_TOOL_HIDDEN), 1);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, an_entry_that_does_not_match_the_announcement_is_dropped);
    tcase_add_test(tests, repeated_and_late_entries_change_nothing_across_the_wrap);
    tcase_add_test(tests, a_loss_and_a_body_are_ordered_by_sequence_and_not_by_arrival);
    tcase_add_test(tests, each_event_shows_its_own_moment_although_the_player_is_gone);
    tcase_add_test(tests, a_list_of_more_than_65535_things_is_kept_whole);
    tcase_add_test(tests, the_bank_and_the_catalog_follow_their_updates);
    tcase_add_test(tests,
                   what_a_later_release_adds_is_skipped_and_what_is_broken_ends_the_connection);
    tcase_add_test(tests, the_players_own_tool_is_hidden_when_the_link_is_lost);
}
