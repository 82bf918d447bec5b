// The repl has no code for most messages: their JSON follows from their lists of fields.
#include "gatherbot/repl/print.h"
#include "gatherbot/repl/requests.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

static Sim *sim;
static SimPlayer *ann;

static void set_up(void) {
    sim = sim_create(&(SimDef){.seed = 1});
    ann = sim_join(sim, "Ann");
}

static void tear_down(void) {
    sim_destroy(sim);
}

// With ' for ", to be legible.
static cJSON *parse(const char *line) {
    char *text = memory_copy_text(line);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    cJSON *json = cJSON_Parse(text);
    ck_assert_msg(json, "%s", text);
    free(text);
    return json;
}

// Takes `given` to the wire and back.
static void assert_becomes(MessageType type, const char *given, const char *expected) {
    Message message;
    memset(&message, 0, sizeof message);
    message.type = type;
    uint8_t bytes[RECORD_SIZE_MAX];
    Stream body = stream_writer(bytes, sizeof bytes);
    cJSON *json = parse(given);
    requests_encode(ann->client, json, message, &body);
    cJSON_Delete(json);

    MessageText text;
    MessageSender sender = message_is_request(type) ? FROM_CLIENT : FROM_SERVER;
    ck_assert_int_eq(message_read(&(Record){type, bytes, body.at}, sender, &message, &text),
                     MESSAGE_READ_OK);
    cJSON *printed = print_to_json(ann->client, &message);
    cJSON_DeleteItemFromObject(printed, "type");
    cJSON *wanted = parse(expected);
    ck_assert_msg(cJSON_Compare(printed, wanted, true), "%s", cJSON_PrintUnformatted(printed));
    cJSON_Delete(printed);
    cJSON_Delete(wanted);
}

START_TEST(every_type_of_field_survives_the_wire) {
    static const struct {
        MessageType type;
        const char *json;
    } LINES[] = {
        {MESSAGE_PLAYER_ENTERED,
         "{'playerId':300,'slot':258,'generation':3,'name':'Åsa','position':[1,2.5,-3],'yaw':1."
         "570796,'avatar':'fox','height':1.75,'leftHanded':true}"},
        {MESSAGE_CLOCK_PONG, "{'clientTimeUs':4294967297,'timeUs':2}"},
        {MESSAGE_SERVER_SETTINGS,
         "{'bUseLegacyHandPose':false,'tickMs':600,'viewRange':0.1,'speedMax':7,'hopMax':8}"},
        {MESSAGE_XP_GAINED, "{'skill':'woodcutting','xp':37.5}"},
        {MESSAGE_SET_COSMETICS, "{'cosmeticIds':['braids',null,'waders']}"},
        {MESSAGE_EQUIPMENT_UPDATED, "{'playerId':1,'equipment':[{'slot':1,'itemId':'logs','"
                                    "quantity':4},{'slot':2,'itemId':null,'quantity':0}]}"},
    };
    for (size_t i = 0; i < COUNT_OF(LINES); i++) {
        assert_becomes(LINES[i].type, LINES[i].json, LINES[i].json);
    }
}
END_TEST

START_TEST(what_is_left_out_or_makes_no_sense_is_still_sent) {
    assert_becomes(MESSAGE_DROP_ITEM, "{}", "{'itemId':null,'quantity':1}");
    assert_becomes(MESSAGE_DROP_ITEM, "{'itemId':'nothing','quantity':-1}",
                   "{'itemId':null,'quantity':0}");
    assert_becomes(MESSAGE_USE_DOOR, "{'fixtureId':1e30}", "{'fixtureId':4294967295}");
    assert_becomes(MESSAGE_CHAT, "{'text':5}", "{'text':''}");
    assert_becomes(MESSAGE_SET_COSMETICS, "{'cosmeticIds':7}", "{'cosmeticIds':[]}");
}
END_TEST

static const char *refusal_of(cJSON *request) {
    char *line = cJSON_PrintUnformatted(request);
    Error error;
    ck_assert(requests_run(&(Script){.client = ann->client}, line, &error));
    free(line);
    cJSON_Delete(request);
    return sim_await(ann, GATHER_EVENT_REFUSED)->reason;
}

START_TEST(what_is_over_a_limit_is_left_for_the_server_to_refuse) {
    char text[2 * RECORD_SIZE_MAX] = {0};
    cJSON *chat = parse("{'type':'chat'}");
    cJSON_AddStringToObject(chat, "text", memset(text, 'a', sizeof text - 1));
    ck_assert_str_eq(refusal_of(chat), "tooLong");

    cJSON *list = parse("{'type':'setCosmetics'}");
    static const int ZEROS[COSMETICS_WORN_MAX + 1];
    cJSON_AddItemToObject(list, "cosmeticIds", cJSON_CreateIntArray(ZEROS, COUNT_OF(ZEROS)));
    ck_assert_str_eq(refusal_of(list), "tooLong");

    ck_assert_str_eq(refusal_of(parse("{'type':'chat','text':'\xc3('}")), "malformed");
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, every_type_of_field_survives_the_wire);
    tcase_add_test(tests, what_is_left_out_or_makes_no_sense_is_still_sent);
    tcase_add_test(tests, what_is_over_a_limit_is_left_for_the_server_to_refuse);
}
