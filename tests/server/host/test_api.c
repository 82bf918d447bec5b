// Grants through the backend API, under seeded faults. tests/e2e/test_api.py covers the rest.
#include "base/random.h"
#include "base/text.h"
#include "server/game/tables.h"
#include "server/host/api.h"
#include "tests/server/host/operator.h"

enum {
    ORDERS = 40,
    STEPS = 300
};

typedef struct {
    Sim *sim;
    char authorization[128];
    bool is_confirmed[ORDERS];
} Shop;

static void on_response(void *is_confirmed, const HttpResponse *response) {
    ck_assert_msg(response->status == HTTP_OK || response->status == HTTP_UNAVAILABLE, "%s",
                  response->json);
    *(bool *)is_confirmed |= response->status == HTTP_OK;
}

// An order's quantity tells its rows in the ledger from the others'.
static void send_order(Shop *shop, uint32_t order) {
    char key[32];
    char body[64];
    text_format(key, sizeof key, "order %u", order);
    text_format(body, sizeof body, "{\"command\":[\"Give\",\"Ann\",\"coins\",\"%u\"]}", order + 1);
    api_handle(
        shop->sim->host,
        &(HttpRequest){HTTP_POST, "/v1/commands", "", shop->authorization, key, body, strlen(body)},
        on_response, &shop->is_confirmed[order]);
    shop->sim->server_due_us = shop->sim->network.now_us;
}

static void audit(const Shop *shop) {
    const MemoryStore *store = shop->sim->disk.store;
    int grants[ORDERS] = {0};
    for (size_t i = 0; i < memory_store_count(store, "item_changes"); i++) {
        const ItemChangeRow *row = memory_store_row(store, "item_changes", i);
        if (strcmp(row->cause, "give") == 0) {
            grants[row->quantity - 1]++;
        }
    }
    for (size_t order = 0; order < ORDERS; order++) {
        ck_assert_int_le(grants[order], 1);
        ck_assert_int_ge(grants[order], shop->is_confirmed[order]);
    }
}

START_TEST(a_retried_grant_gives_once_whatever_fails) {
    Sim *sim = sim_create(&(SimDef){.seed = (uint64_t)_i});
    sim_player_destroy(sim_join(sim, "Ann"));
    Shop shop = {.sim = sim};
    sim_command(sim, "/ApiToken shop");
    text_format(shop.authorization, sizeof shop.authorization, "Bearer %s",
                operator_text(sim, "token"));
    sim->disk.commit_us = 20 * US_PER_MS;

    Random random = {(uint64_t)_i};
    for (uint32_t step = 0; step < STEPS; step++) {
        uint32_t fault = random_below(&random, 30);
        if (fault == 0) {
            sim_crash_server(sim, random_below(&random, 2));
            sim_start_server(sim);
        } else if (fault < 3) {
            sim->disk.failing = fault == 1 && !sim->disk.failing;
        } else if (fault == 3) {
            sim_run(sim, (CONSOLE_PATIENCE_S + 1) * US_PER_S);
        }
        send_order(&shop, (step / 8 + random_below(&random, 3)) % ORDERS);
        sim_run(sim, random_below(&random, 10 * US_PER_MS));
        audit(&shop);
    }

    sim->disk.failing = false;
    sim_run(sim, US_PER_S);
    for (uint32_t order = 0; order < ORDERS; order++) {
        send_order(&shop, order);
        SIM_RUN_UNTIL(sim, shop.is_confirmed[order]);
    }
    sim_run(sim, US_PER_S);
    audit(&shop);
    sim_destroy(sim);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, a_retried_grant_gives_once_whatever_fails, 1, 13);
}
