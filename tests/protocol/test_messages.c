#include "base/text.h"
#include "platform/file.h"
#include "protocol/greeting.h"
#include "protocol/message.h"
#include "tests/support/hex.h"
#include "tests/support/suite.h"

#include <math.h>
#include <string.h>

// These bytes are released: they never change. A second writer made them from the manual's rules.
static const struct {
    Message message;
    const char *record;
} GOLDEN[] = {
    {{MESSAGE_LOGIN, .login = {"Åsa", "pw", "in", 4, {"fox", 1600, true}}},
     "01 13 04c3857361 027077 02696e 04 03666f78400601"},
    {{MESSAGE_WELCOME, .welcome = {300, 258, "Åsa", "s", 5, 4294967302, {{{1}, {3}}, {{2}, {4}}}}},
     "02 9401 ac02 0201 04c3857361 0173 05 0600000001000000 "
     "0100000000000000000000000000000000000000000000000000000000000000 "
     "0200000000000000000000000000000000000000000000000000000000000000 "
     "0300000000000000000000000000000000000000000000000000000000000000 "
     "0400000000000000000000000000000000000000000000000000000000000000"},
    {{MESSAGE_TRANSFER, .transfer = {"w", "h:1", {7}}},
     "10 26 0177 03683a31 0700000000000000000000000000000000000000000000000000000000000000"},
    {{MESSAGE_TRAVEL_WITH, .travel_with = {300}}, "9702 02 ac02"},
    {{MESSAGE_DISCONNECTED, .disconnected = {"full", "m"}}, "03 07 0466756c6c 016d"},
    {{MESSAGE_SERVER_SETTINGS, .server_settings = {true, 2, 3.5f, 4.5f, 5.5f}},
     "04 0e 01 02 00006040 00009040 0000b040"},
    {{.type = MESSAGE_SYNCED}, "05 00"},
    {{MESSAGE_NOTICE, .notice = {"t", "hi"}}, "06 05 0174 026869"},
    {{MESSAGE_VOICE_STATE, .voice_state = {true, false, "a"}}, "f001 04 01 00 0161"},
    {{MESSAGE_CLOCK_PING, .clock_ping = {4294967297}}, "07 08 0100000001000000"},
    {{MESSAGE_CLOCK_PONG, .clock_pong = {4294967297, 4294967298}},
     "08 10 0100000001000000 0200000001000000"},
    {{MESSAGE_LANE_PROBE, .lane_probe = {4294967297}}, "09 08 0100000001000000"},
    {{MESSAGE_LANE_ECHO, .lane_echo = {4294967297}}, "0a 08 0100000001000000"},
    {{MESSAGE_MOVE, .move = {257, 258, {{{1, 2, -3}}, 16384}}},
     "0b 12 0101 0201 0100000002000000fdffffff0040"},
    {{MESSAGE_MOVE_ACK, .move_ack = {257}}, "0c 02 0101"},
    {{MESSAGE_PLACED, .placed = {257, "door", 3, {{{1, 2, -3}}, 16384}}},
     "0d 16 0101 04646f6f72 03 0100000002000000fdffffff0040"},
    {{MESSAGE_REQUEST_REFUSED, .request_refused = {"chat", "full", "m"}},
     "0e 0c 0463686174 0466756c6c 016d"},
    {{MESSAGE_REQUEST_DONE, .request_done = {"chat"}, .request_id = 300},
     "8f40 07 ac02 0463686174"},
    {{MESSAGE_RESOURCE_GATHER, .resource_gather = {300}}, "40 02 ac02"},
    {{.type = MESSAGE_STOP_GATHERING}, "41 00"},
    {{MESSAGE_EQUIP_ITEM, .equip_item = {300}}, "42 02 ac02"},
    {{MESSAGE_UNEQUIP_ITEM, .unequip_item = {300}}, "43 02 ac02"},
    {{MESSAGE_DROP_ITEM, .drop_item = {300, 2}}, "44 03 ac02 02"},
    {{MESSAGE_PICK_UP_ITEM, .pick_up_item = {300}}, "45 02 ac02"},
    {{MESSAGE_BANK_DEPOSIT, .bank_deposit = {300, 2}}, "46 03 ac02 02"},
    {{.type = MESSAGE_BANK_DEPOSIT_ALL}, "47 00"},
    {{MESSAGE_BANK_WITHDRAW, .bank_withdraw = {300, 2}}, "48 03 ac02 02"},
    {{MESSAGE_USE_DOOR, .use_door = {300}}, "49 02 ac02"},
    {{MESSAGE_CHAT, .chat = {"hi"}}, "4a 03 026869"},
    {{MESSAGE_EQUIP_COSMETIC, .equip_cosmetic = {300}}, "4b 02 ac02"},
    {{MESSAGE_TOGGLE_COSMETIC, .toggle_cosmetic = {300}}, "4c 02 ac02"},
    {{MESSAGE_DETACH_COSMETIC, .detach_cosmetic = {300}}, "4d 02 ac02"},
    {{MESSAGE_DETACH_ALL_COSMETICS, .detach_all_cosmetics = {"Head"}}, "4e 05 0448656164"},
    {{MESSAGE_SET_COSMETICS, .set_cosmetics = {{2, {1, 300}}}}, "4f 04 0201ac02"},
    {{MESSAGE_SET_APPEARANCE, .set_appearance = {{"fox", 1600, true}}}, "50 07 03666f78400601"},
    {{MESSAGE_SLOT_DEFINED, .slot_defined = {300, "a"}}, "60 04 ac02 0161"},
    {{MESSAGE_SKILL_DEFINED, .skill_defined = {300, "a"}}, "61 04 ac02 0161"},
    {{MESSAGE_SPACE_DEFINED,
      .space_defined = {300, "a", "Åsa", {{4, 2, -3}}, {{5, 2, -3}}, "m", "s"}},
     "62 25 ac02 0161 04c3857361 0400000002000000fdffffff 0500000002000000fdffffff 016d 0173"},
    {{MESSAGE_ITEM_DEFINED, .item_defined = {300, "a", "Åsa", "t", "w", "c", 7, true, 9, "m", "e",
                                             "i", 5, true, "{}", true}},
     "63 1e ac02 0161 04c3857361 0174 0177 0163 07 01 09 016d 0165 0169 05 01 027b7d 01"},
    {{MESSAGE_KIND_DEFINED,
      .kind_defined = {300, "a", "Åsa", "t", 5, 6, "o", true, "m", "d", 11.5f, 12.5f, "{}"}},
     "64 1f ac02 0161 04c3857361 0174 05 06 016f 01 016d 0164 00003841 00004841 027b7d"},
    {{MESSAGE_COSMETIC_DEFINED, .cosmetic_defined = {300, "a", "Åsa", "Head", "m", true}},
     "65 11 ac02 0161 04c3857361 0448656164 016d 01"},
    {{MESSAGE_PLAYER_ENTERED,
      .player_entered = {300, 258, 3, "Åsa", {{{1, 2, -3}}, 16384}, {"fox", 1600, true}}},
     "70 1f ac02 0201 03 04c3857361 0100000002000000fdffffff0040 03666f78400601"},
    {{MESSAGE_PLAYER_LEFT, .player_left = {300}}, "71 02 ac02"},
    {{MESSAGE_PLAYER_TELEPORTED, .player_teleported = {300, 2, {{{1, 2, -3}}, 16384}}},
     "72 11 ac02 02 0100000002000000fdffffff0040"},
    {{MESSAGE_PLAYER_UPDATED, .player_updated = {300, "Åsa", {"fox", 1600, true}}},
     "73 0e ac02 04c3857361 03666f78400601"},
    {{MESSAGE_EQUIPMENT_UPDATED, .equipment_updated = {300, {1, {{1, 300, 2}}}}},
     "74 07 ac02 0101ac0202"},
    {{MESSAGE_COSMETICS_UPDATED, .cosmetics_updated = {300, {2, {1, 300}}}}, "75 06 ac02 0201ac02"},
    {{MESSAGE_GATHERING_TOOL_SHOW, .gathering_tool_show = {300, 2, 3, 4}}, "76 05 ac02 02 03 04"},
    {{MESSAGE_GATHERING_TOOL_HIDE, .gathering_tool_hide = {300, 2}}, "77 03 ac02 02"},
    {{MESSAGE_CHAT_HEARD, .chat_heard = {300, "hi"}}, "78 05 ac02 026869"},
    {{MESSAGE_LEVEL_GAINED, .level_gained = {300, 2, 3}}, "79 04 ac02 02 03"},
    {{MESSAGE_RESOURCE_ENTERED, .resource_entered = {300, 2, {{3, 2, -3}}, true}},
     "8001 10 ac02 02 0300000002000000fdffffff 01"},
    {{MESSAGE_RESOURCE_MOVED, .resource_moved = {300, {{2, 2, -3}}}},
     "8101 0e ac02 0200000002000000fdffffff"},
    {{MESSAGE_RESOURCE_LEFT, .resource_left = {300}}, "8201 02 ac02"},
    {{MESSAGE_RESOURCE_DEPLETED, .resource_depleted = {300}}, "8301 02 ac02"},
    {{MESSAGE_RESOURCE_RESPAWNED, .resource_respawned = {300}}, "8401 02 ac02"},
    {{MESSAGE_GROUND_ITEM_ENTERED, .ground_item_entered = {300, 2, 3, {{4, 2, -3}}}},
     "8501 10 ac02 02 03 0400000002000000fdffffff"},
    {{MESSAGE_GROUND_ITEM_LEFT, .ground_item_left = {300}}, "8601 02 ac02"},
    {{MESSAGE_FIXTURE_ENTERED, .fixture_entered = {300, "t", "Åsa", {{4, 2, -3}}, 5}},
     "8701 16 ac02 0174 04c3857361 0400000002000000fdffffff 05"},
    {{MESSAGE_FIXTURE_LEFT, .fixture_left = {300}}, "8801 02 ac02"},
    {{MESSAGE_BAG_UPDATED, .bag_updated = {300, 2, 3}}, "a001 04 ac02 02 03"},
    {{MESSAGE_BANK_UPDATED, .bank_updated = {300, 2}}, "a101 03 ac02 02"},
    {{MESSAGE_SKILL_UPDATED, .skill_updated = {300, 2, 3}}, "a201 04 ac02 02 03"},
    {{MESSAGE_COSMETIC_OWNED, .cosmetic_owned = {300, true}}, "a301 03 ac02 01"},
    {{MESSAGE_GATHERING_STARTED, .gathering_started = {300}}, "a401 02 ac02"},
    {{MESSAGE_GATHERING_STOPPED, .gathering_stopped = {"full"}}, "a501 05 0466756c6c"},
    {{MESSAGE_ITEM_GAINED, .item_gained = {300, 2}}, "a601 03 ac02 02"},
    {{MESSAGE_XP_GAINED, .xp_gained = {300, 2}}, "a701 03 ac02 02"},
    {{MESSAGE_SWING_LANDED, .swing_landed = {300}}, "a801 02 ac02"},
    {{MESSAGE_STATION_DEFINED, .station_defined = {300, "a", "n", "d", "m", 11.5f, 12.5f}},
     "67 12 ac02 0161 016e 0164 016d 00003841 00004841"},
    {{MESSAGE_RECIPE_DEFINED, .recipe_defined =
                                  {300,
                                   "a",
                                   "n",
                                   "c",
                                   true,
                                   2,
                                   3,
                                   4,
                                   5,
                                   .inputs = {2, {{6, 7}, {8, 9}}},
                                   .tools = {1, {{10, 1}}},
                                   .outputs = {1, {{11, 12}}},
                                   13,
                                   1,
                                   {14}}},
     "68 1d ac02 0161 016e 0163 01 02 03 04 05 0206070809 00 010a01 00 010b0c 0d 010e"},
    {{MESSAGE_CRAFT, .craft = {300, 2}}, "51 03 ac02 02"},
    {{.type = MESSAGE_STOP_CRAFTING}, "52 00"},
    {{MESSAGE_SHOP_BUY, .shop_order = {300, 2, 3}}, "53 04 ac02 02 03"},
    {{MESSAGE_SHOP_SELL, .shop_order = {300, 2, 3}}, "54 04 ac02 02 03"},
    {{MESSAGE_SHOP_OPEN, .shop_open = {300}}, "55 02 ac02"},
    {{.type = MESSAGE_SHOP_CLOSE}, "56 00"},
    {{MESSAGE_CRAFTING_STARTED, .crafting_started = {300, 2, 3}}, "a901 04 ac02 02 03"},
    {{MESSAGE_CRAFTING_STOPPED, .crafting_stopped = {"done"}}, "aa01 05 04646f6e65"},
    {{MESSAGE_CRAFTING_FAILED, .crafting_failed = {300}}, "ab01 02 ac02"},
    {{MESSAGE_SHOP_OPENED, .shop_opened = {300, 2, 3}}, "ac01 04 ac02 02 03"},
    {{MESSAGE_SHOP_STOCK, .shop_stock = {300, 2, true, 4}}, "ad01 05 ac02 02 01 04"},
    {{MESSAGE_SHOP_CLOSED, .shop_closed = {"moved"}}, "ae01 06 056d6f766564"},
    {{MESSAGE_GAME_DEFINED, .game_defined = {28, 2, {0, 830}, 1, {"Head"}}},
     "66 0b 1c 0200be06 010448656164"},
    {{MESSAGE_TRADE_REQUEST, .trade_request = {300}}, "c801 02 ac02"},
    {{MESSAGE_TRADE_OFFER, .trade_offer = {1, {{300, 2}}}}, "c901 04 01 ac0202"},
    {{MESSAGE_TRADE_ACCEPT, .trade_accept = {300}}, "ca01 02 ac02"},
    {{.type = MESSAGE_TRADE_CANCEL}, "cb01 00"},
    {{MESSAGE_TRADE_REQUESTED, .trade_requested = {300}}, "cc01 02 ac02"},
    {{MESSAGE_TRADE_OPENED, .trade_opened = {300, 2}}, "cd01 03 ac02 02"},
    {{MESSAGE_TRADE_UPDATED, .trade_updated = {300, {1, {{2, 3}}}, {1, {{4, 5}}}}},
     "ce01 08 ac02 010203 010405"},
    {{MESSAGE_TRADE_ACCEPTED, .trade_accepted = {300, 2}}, "cf01 03 ac02 02"},
    {{MESSAGE_TRADE_CLOSED, .trade_closed = {"done", 2}}, "d001 06 04646f6e65 02"},
    {{MESSAGE_CALL, .call = {"f", "[1]"}}, "e601 06 0166 035b315d"},
    {{MESSAGE_CALL_RESULT, .call_result = {"f", "7"}}, "e701 04 0166 0137"},
    {{MESSAGE_GRAB_OBJECT, .grab_object = {300, "left", {{{1, 2, -3}}, {{0, 0, 0, 32767}}}}},
     "8402 1b ac02 046c656674 0100000002000000fdffffff000000000000ff7f"},
    {{MESSAGE_MOVE_OBJECT, .object_moved = {300, 5, {{{1, 2, -3}}, {{0, 0, 0, 32767}}}}},
     "8502 17 ac02 05 0100000002000000fdffffff000000000000ff7f"},
    {{MESSAGE_THROW_OBJECT, .object = {300}}, "8602 02 ac02"},
    {{MESSAGE_RELEASE_OBJECT, .object = {300}}, "8702 02 ac02"},
    {{MESSAGE_OFFER_OBJECT, .object = {300, 2}}, "8802 03 ac02 02"},
    {{MESSAGE_OBJECT_ENTERED, .object_entered = {{{300, 5, {{{1, 2, -3}}, {{0, 0, 0, 32767}}}},
                                                  2,
                                                  "left",
                                                  {{{1, 2, -3}}, {{0, 0, 0, 32767}}}},
                                                 "a",
                                                 true}},
     "8902 34 ac02 05 0100000002000000fdffffff000000000000ff7f 02 046c656674 "
     "0100000002000000fdffffff000000000000ff7f 0161 01"},
    {{MESSAGE_OBJECT_OWNED, .object_owned = {{300, 5, {{{1, 2, -3}}, {{0, 0, 0, 32767}}}},
                                             2,
                                             "left",
                                             {{{1, 2, -3}}, {{0, 0, 0, 32767}}}}},
     "8a02 31 ac02 05 0100000002000000fdffffff000000000000ff7f 02 046c656674 "
     "0100000002000000fdffffff000000000000ff7f"},
    {{MESSAGE_OBJECT_MOVED, .object_moved = {300, 5, {{{1, 2, -3}}, {{0, 0, 0, 32767}}}}},
     "8b02 17 ac02 05 0100000002000000fdffffff000000000000ff7f"},
    {{MESSAGE_OBJECT_OFFERED, .object = {300, 2}}, "8c02 03 ac02 02"},
    {{MESSAGE_OBJECT_LEFT, .object = {300}}, "8d02 02 ac02"},
    {{MESSAGE_GAME_MESSAGE, .game_message = {"t", "[1]", "near", true}},
     "9002 0c 0174 035b315d 046e656172 01"},
    {{MESSAGE_GAME_MESSAGE_HEARD, .game_message_heard = {300, "t", "[1]"}},
     "9102 08 ac02 0174 035b315d"},
    {{MESSAGE_BLOCK, .block = {300}}, "9202 02 ac02"},
    {{MESSAGE_UNBLOCK, .block = {300}}, "9302 02 ac02"},
    {{MESSAGE_BLOCK_UPDATED, .block_updated = {300, "a", true}}, "9402 05 ac02 0161 01"},
    {{MESSAGE_REPORT, .report = {300, "a"}}, "9502 04 ac02 0161"},
    {{MESSAGE_REPORT_FILED, .report_filed = {300, 2}}, "9602 03 ac02 02"},
};

static void assert_written_as(const Message *message, const char *hex) {
    uint8_t bytes[RECORD_SIZE_MAX];
    Stream packet = stream_writer(bytes, sizeof bytes);
    message_write(&packet, message);
    ck_assert(!packet.failed);
    hex_assert_equal(bytes, packet.at, hex);
}

static Record record_from(const char *hex, uint8_t bytes[RECORD_SIZE_MAX]) {
    Stream packet = stream_reader(bytes, hex_to_bytes(hex, bytes, RECORD_SIZE_MAX), NULL, 0);
    Record record;
    ck_assert(record_next(&packet, &record));
    return record;
}

static MessageReadResult read_from_either(const Record *record, Message *message,
                                          MessageText *text) {
    MessageReadResult result = message_read(record, FROM_CLIENT, message, text);
    return result != MESSAGE_READ_UNKNOWN ? result
                                          : message_read(record, FROM_SERVER, message, text);
}

START_TEST(every_message_has_its_golden_bytes) {
    size_t known = 0;
    for (uint32_t type = 0; type < 16384; type++) {
        known += message_name(type) != NULL;
    }
    ck_assert_uint_eq(COUNT_OF(GOLDEN), known);
    for (size_t i = 0; i < COUNT_OF(GOLDEN); i++) {
        assert_written_as(&GOLDEN[i].message, GOLDEN[i].record);
    }
}
END_TEST

START_TEST(every_message_has_its_row_in_the_manual) {
    Buffer manual = {0};
    Error error;
    ck_assert_msg(file_read("docs/protocol.md", 1 << 20, &manual, &error), "%s", error.message);
    for (uint32_t type = 0; type < MESSAGE_TYPE_LIMIT; type++) {
        char row[64];
        if (message_name(type)) {
            text_format(row, sizeof row, "| %u | `%s` |", type, message_name(type));
            ck_assert_msg(strstr(buffer_text(&manual), row), "docs/protocol.md lacks %s", row);
        }
    }
    buffer_free(&manual);
}
END_TEST

START_TEST(trailing_fields_are_skipped_and_missing_ones_are_refused) {
    for (size_t i = 0; i < COUNT_OF(GOLDEN); i++) {
        uint8_t bytes[RECORD_SIZE_MAX] = {0};
        Record record = record_from(GOLDEN[i].record, bytes);
        size_t whole = record.size;
        Message message;
        MessageText text;
        for (record.size = 0; record.size < whole; record.size++) {
            ck_assert(read_from_either(&record, &message, &text) == MESSAGE_READ_MALFORMED);
        }
        for (; record.size < whole + 3; record.size++) {
            ck_assert(read_from_either(&record, &message, &text) == MESSAGE_READ_OK);
            assert_written_as(&message, GOLDEN[i].record);
        }
    }
}
END_TEST

START_TEST(a_field_out_of_its_bounds_is_malformed) {
    static const char *const RECORDS[] = {
        "4a 03 02 c328",        // chat that is not UTF-8
        "4a 03 02 6100",        // or holds a zero
        "40 05 ffffffff1f",     // a varint over 32 bits
        "40 06 808080808000",   // or over five bytes
        "4f 01 41",             // 65 cosmetics
        "50 04 00 4006 02",     // a bool of 2
        "74 05 01 01 21 01 01", // equipment slot 33
        "60 02 00 00",          // a definition of the number 0
        "60 04 818040 00",      // or of one over a catalog's limit
    };
    for (size_t i = 0; i < COUNT_OF(RECORDS); i++) {
        uint8_t bytes[RECORD_SIZE_MAX];
        Record record = record_from(RECORDS[i], bytes);
        Message message;
        MessageText text;
        ck_assert_int_eq(read_from_either(&record, &message, &text), MESSAGE_READ_MALFORMED);
    }
}
END_TEST

START_TEST(text_is_written_up_to_its_limit_and_no_further) {
    char text[CHAT_LENGTH_MAX + 2] = {0};
    uint8_t bytes[RECORD_SIZE_MAX];
    for (size_t length = CHAT_LENGTH_MAX; length <= CHAT_LENGTH_MAX + 1; length++) {
        memset(text, 'a', length);
        Stream packet = stream_writer(bytes, sizeof bytes);
        message_write(&packet, &(Message){MESSAGE_CHAT, .chat = {text}});
        ck_assert(packet.failed == (length > CHAT_LENGTH_MAX));
    }
}
END_TEST

static void add_optional_field(Stream *stream, uint32_t *value) {
    FieldVisitor visitor = {field_serialize, .stream = stream};
    if (field_has_more(&visitor, *value != 0)) {
        field_varint(&visitor, "added", value);
    }
}

START_TEST(an_added_field_travels_only_where_it_has_a_value) {
    for (uint32_t sent = 0; sent <= 1; sent++) {
        uint8_t bytes[4];
        Stream writer = stream_writer(bytes, sizeof bytes);
        add_optional_field(&writer, &sent);
        ck_assert_uint_eq(writer.at, sent);
        Stream reader = stream_reader(bytes, writer.at, NULL, 0);
        uint32_t received = 0;
        add_optional_field(&reader, &received);
        ck_assert(!reader.failed && received == sent);
    }
}
END_TEST

START_TEST(padding_ends_a_packet_and_an_overlong_record_breaks_it) {
    Record record;
    Stream padded = stream_reader((const uint8_t[]){65, 0, 0, 0xff, 0xff}, 5, NULL, 0);
    ck_assert(record_next(&padded, &record) && !record_next(&padded, &record) && !padded.failed);
    Stream broken = stream_reader((const uint8_t[]){65, 2, 0}, 3, NULL, 0);
    ck_assert(!record_next(&broken, &record) && broken.failed);
}
END_TEST

static void assert_greeting(Greeting greeting, const char *hex) {
    uint8_t bytes[GREETING_SIZE_MAX];
    Stream stream = stream_writer(bytes, sizeof bytes);
    greeting_serialize(&stream, &greeting);
    hex_assert_equal(bytes, stream.at, hex);
}

START_TEST(the_greeting_is_frozen) {
    assert_greeting((Greeting){GREETING_HELLO, 1, 2, NULL, NULL}, "676174686572 01 0100 0200");
    assert_greeting((Greeting){GREETING_ACCEPTANCE, 1, 1, NULL, NULL}, "676174686572 03 0100 0100");
    assert_greeting((Greeting){GREETING_REFUSAL, 1, 2, "version", "No."},
                    "676174686572 02 0100 0200 0776657273696f6e 034e6f2e");
}
END_TEST

START_TEST(the_answer_to_a_ping_has_its_golden_bytes) {
    uint8_t bytes[PING_SIZE];
    Stream stream = stream_writer(bytes, sizeof bytes);
    ping_answer_serialize(&stream, &(PingAnswer){7, 1, 2, 3, 300, true, "1", "s"});
    hex_assert_equal(bytes, stream.at, "42 0700000000000000 0100 0200 03 ac02 01 0131 0173");
}
END_TEST

START_TEST(positions_keep_millimetres_to_the_limit_and_refuse_the_rest) {
    Position far = position_from_metres((double[]){999999.999, -1000000, 0.0005});
    ck_assert(position_is_valid(far));
    ck_assert(position_equal(far, (Position){{999999999, -1000000000, 1}}));
    const double bad[] = {NAN, INFINITY, -1e300, 1000000.001};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ck_assert(!position_is_valid(position_from_metres((double[]){0, bad[i], 0})));
    }
    ck_assert_uint_eq(yaw_from_radians(-M_PI / 2), 49152);
    ck_assert_double_eq_tol(yaw_to_radians(49152), -M_PI / 2, 1e-9);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, every_message_has_its_golden_bytes);
    tcase_add_test(tests, every_message_has_its_row_in_the_manual);
    tcase_add_test(tests, trailing_fields_are_skipped_and_missing_ones_are_refused);
    tcase_add_test(tests, a_field_out_of_its_bounds_is_malformed);
    tcase_add_test(tests, text_is_written_up_to_its_limit_and_no_further);
    tcase_add_test(tests, an_added_field_travels_only_where_it_has_a_value);
    tcase_add_test(tests, padding_ends_a_packet_and_an_overlong_record_breaks_it);
    tcase_add_test(tests, the_greeting_is_frozen);
    tcase_add_test(tests, the_answer_to_a_ping_has_its_golden_bytes);
    tcase_add_test(tests, positions_keep_millimetres_to_the_limit_and_refuse_the_rest);
}
