// A server that runs for weeks holds no more than one that has run for days.
#include "server/host/metrics.h"
#include "tests/server/game/support/meadow.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <malloc.h>

enum {
    FEW_DAYS = 4,
    MANY_DAYS = 64,
    SLACK_BYTES = 2048 // for the allocator's rounding; less than a small leak on each day
};

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes(void); // gcc ships no header for it

static size_t heap_bytes(void) {
    return __sanitizer_get_current_allocated_bytes();
}
#else
static size_t heap_bytes(void) {
    return mallinfo2().uordblks + mallinfo2().hblkhd;
}
#endif

typedef struct {
    size_t bytes;
    size_t metric_lines;
} Holdings;

static void live_a_day(Sim *sim, int day) {
    SimPlayer *ann = sim_join(sim, "Ann");
    SimPlayer *bob = sim_join(sim, "Bob");
    SimPlayer *refused = sim_connect(sim, (GatherClientDef){.name = "ann"});
    refused->address = (Address)ADDRESS_IPV4(192, 0, 2, (uint8_t)day, 1);
    sim_await(refused, GATHER_EVENT_DISCONNECTED);

    sim_command(sim, "/Give Ann logs");
    gather_drop(ann->client, sim_item(ann, "logs"), 1);
    gather_chat(bob->client, "Good morning");
    sim_await(bob, GATHER_EVENT_GROUND_ITEM_ENTERED);
    const cJSON *spawned = sim_command(sim, "/Spawn sure_tree %d 0 0", 70 * day);
    sim_command(sim, "/Despawn %d", cJSON_GetObjectItem(spawned, "resourceId")->valueint);
    sim_command(sim, "/Teleport Bob %d 0 0", 70 * day);
    sim_command(sim, "/Teleport Bob 0 0 0");
    sim->def.load_content = day % 2 ? meadow_load : meadow_load_edited;
    sim_command(sim, "/Reload");
    sim_command(sim, "/Backup");

    sim_player_destroy(ann);
    sim_player_destroy(bob);
    sim_player_destroy(refused);
    sim_run(sim, 86400 * US_PER_S);
}

static Holdings holdings_after(int days) {
    Sim *sim = sim_create(&(SimDef){.load_content = meadow_load});
    for (int day = 0; day < days; day++) {
        live_a_day(sim, day);
    }
    Holdings holdings = {0};
    Buffer page = {0};
    metrics_write(sim->host, &page);
    for (size_t i = 0; i < page.size; i++) {
        holdings.metric_lines += page.data[i] == '\n';
    }
    buffer_free(&page);

    // The simulation's own records grow, so what counts is what the server gives back.
    size_t before = heap_bytes();
    sim_crash_server(sim, false);
    holdings.bytes = before - heap_bytes();
    sim_destroy(sim);
    return holdings;
}

START_TEST(memory_and_metrics_level_off_over_weeks) {
    Holdings early = holdings_after(FEW_DAYS);
    Holdings late = holdings_after(MANY_DAYS);
    ck_assert_uint_gt(early.bytes, 10000);
    ck_assert_uint_le(late.bytes, early.bytes + SLACK_BYTES);
    ck_assert_uint_eq(late.metric_lines, early.metric_lines);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, memory_and_metrics_level_off_over_weeks);
}
