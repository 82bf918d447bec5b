// A ticket's life in a client. The simulation takes a ticket for its claims, with no signature;
// tests/e2e/test_tickets.py has real ones.
#include "base/text.h"
#include "server/host/host_state.h"
#include "tests/server/host/operator.h"

static const char *ticket_for_a_minute(const Sim *sim, char text[static 128]) {
    text_format(text, 128, "{\"iss\":\"us\",\"aud\":\"game\",\"sub\":\"1\",\"exp\":%lld}",
                (long long)sim->host->unix_s + 60);
    return text;
}

START_TEST(a_client_comes_back_once_it_has_a_fresh_ticket) {
    Sim *sim =
        sim_create(&(SimDef){.settings = {"Access:sTicketKeys=keys", "Access:sTicketIssuer=us",
                                          "Access:sTicketAudience=game"}});
    char text[128];
    SimPlayer *ann = sim_connect(
        sim, (GatherClientDef){.name = "Ann", .ticket = ticket_for_a_minute(sim, text)});
    sim_await(ann, GATHER_EVENT_JOINED);
    uint32_t id = gather_session(ann->client)->player_id;
    sim_run(sim, 61 * US_PER_S);
    ck_assert_uint_eq(sim_count(ann, GATHER_EVENT_DISCONNECTED), 0);

    operator_restart(sim);
    sim_await(ann, GATHER_EVENT_DISCONNECTED);
    const GatherEvent *refusal = sim_await(ann, GATHER_EVENT_DISCONNECTED);
    ck_assert_str_eq(refusal->reason, "ticketExpired");
    ck_assert_int_eq(gather_set_ticket(ann->client, ticket_for_a_minute(sim, text)), GATHER_OK);
    sim_await(ann, GATHER_EVENT_JOINED);
    ck_assert_uint_eq(gather_session(ann->client)->player_id, id);
    sim_destroy(sim);
}
END_TEST

START_TEST(a_server_without_tickets_does_not_take_their_holder_for_a_guest) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *ann = sim_connect(sim, (GatherClientDef){.name = "Ann", .ticket = "a.b.c"});
    ASSERT_CONTAINS(sim_await(ann, GATHER_EVENT_DISCONNECTED)->text, "not set up");
    sim_destroy(sim);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_client_comes_back_once_it_has_a_fresh_ticket);
    tcase_add_test(tests, a_server_without_tickets_does_not_take_their_holder_for_a_guest);
}
