#include "server/host/host_state.h"
#include "server/host/requests.h"
#include "tests/server/host/operator.h"

static OnlinePlayer online(Sim *sim, const SimPlayer *player) {
    OnlinePlayer found;
    ck_assert(players_find(sim->host->players, player->id, &found));
    return found;
}

START_TEST(a_request_without_a_row_is_refused) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *ann = sim_join(sim, "Ann");
    // One in a gap of the table, and one past its end.
    static const MessageType TYPES[] = {MESSAGE_SYNCED, MESSAGE_SWING_LANDED};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        requests_handle(sim->host, online(sim, ann).slot, &(Message){.type = TYPES[i]},
                        REQUEST_FIRST_TRY);
        sim_command(sim, "/Status");
        ck_assert_str_eq(sim_await(ann, GATHER_EVENT_REFUSED)->reason, "unsupported");
    }
    sim_destroy(sim);
}
END_TEST

START_TEST(every_message_from_a_client_has_a_row) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *ann = sim_join(sim, "Ann");
    static const uint8_t ZEROS[256];
    for (uint32_t type = 0; type < 16384; type++) {
        Message request;
        MessageText text;
        if (message_read(&(Record){type, ZEROS, sizeof ZEROS}, FROM_CLIENT, &request, &text) ==
            MESSAGE_READ_OK) {
            requests_handle(sim->host, online(sim, ann).slot, &request, REQUEST_FIRST_TRY);
            ck_assert_msg(strcmp(online(sim, ann).refused_reason, "unsupported") != 0,
                          "%s needs a row in server/host/requests.c", message_name(type));
        }
    }
    sim_destroy(sim);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_request_without_a_row_is_refused);
    tcase_add_test(tests, every_message_from_a_client_has_a_row);
}
