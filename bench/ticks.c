// Measures the game alone, in simulated time: no network, relay or disk. Messages are encoded and
// thrown away. docs/gameplay.md has the figures.
#include "base/random.h"
#include "server/game/admin.h"
#include "server/game/game_parts.h"
#include "server/host/requests.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    GATHERERS = 2000,
    WALKERS = 2000, // with the gatherers, as many as a server admits
    STORED_CHARACTERS = 100000,
    FOREST_TREES = 10000,
    FOREST_SIDE_M = 2000,
    WALK_M_PER_S = 6,
    TICK_MS = 600,
    MOVES_PER_TICK = 18,
    TICKS = 200,
    TRANSACTIONS = 200000
};

typedef struct {
    Game *game;
    Journal journal;
    Random random;
    uint64_t now_us;
    uint64_t messages;
    uint32_t trees[GATHERERS];
    uint16_t placements[GATHERERS + WALKERS];
    Root roots[GATHERERS + WALKERS];
    uint16_t sequence;
} Bench;

static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void encode(void *context, uint16_t slot, const Message *message, CommitNumber after) {
    (void)after;
    Bench *bench = context;
    uint8_t bytes[RECORD_SIZE_MAX];
    Stream packet = stream_writer(bytes, sizeof bytes);
    message_write(&packet, message);
    bench->messages++;
    if (message->type == MESSAGE_PLACED) {
        bench->placements[slot] = message->placed.placement;
    }
}

static void moved(void *context, uint16_t slot, uint32_t space, Root root, bool jumped) {
    (void)space;
    (void)jumped;
    ((Bench *)context)->roots[slot] = root;
}

static bool has_room(void *context, uint16_t slot) {
    (void)context;
    (void)slot;
    return true;
}

static void read_nothing(void *source, const Table *table, RowVisitor *visit, void *context) {
    (void)source;
    (void)table;
    (void)visit;
    (void)context;
}

static void settle(Bench *bench) {
    while (game_update(bench->game) <= bench->now_us) {
    }
    buffer_clear(&bench->journal.open);
}

static Position somewhere(Bench *bench) {
    double x_m = (random_unit(&bench->random) - 0.5) * FOREST_SIDE_M;
    double z_m = (random_unit(&bench->random) - 0.5) * FOREST_SIDE_M;
    return position_from_metres((double[]){x_m, 0.0, z_m});
}

static void measure_characters(Bench *bench) {
    size_t before = mallinfo2().uordblks + mallinfo2().hblkhd;
    for (uint32_t id = 1; id <= STORED_CHARACTERS; id++) {
        game_join(bench->game, 0, id, &(Appearance){0});
        admin_set_level(bench->game, id, "woodcutting", 30, NULL);
        game_leave(bench->game, 0);
        settle(bench);
    }
    size_t after = mallinfo2().uordblks + mallinfo2().hblkhd;
    printf("a stored character   %6zu bytes\n", (after - before) / STORED_CHARACTERS);
}

static void populate(Bench *bench) {
    Position places[GATHERERS];
    for (size_t i = 0; i < FOREST_TREES; i++) {
        size_t slot = i % GATHERERS;
        places[slot] = somewhere(bench);
        admin_spawn(bench->game, "tree_birch", NULL, places[slot], &bench->trees[slot], NULL);
    }
    for (uint16_t slot = 0; slot < (uint16_t)(GATHERERS + WALKERS); slot++) {
        game_join(bench->game, slot, slot + 1U, &(Appearance){0});
        admin_teleport(bench->game, slot + 1U, NULL,
                       slot < GATHERERS ? places[slot] : somewhere(bench), NULL);
        settle(bench);
    }
}

// A gatherer who has stopped starts again, and their logs are taken so that the bag never fills.
static void keep_gathering(Bench *bench) {
    for (uint16_t slot = 0; slot < (uint16_t)GATHERERS; slot++) {
        admin_take(bench->game, &(ItemOrder){slot + 1U, "logs", 1, ""}, NULL);
        requests_handle_in_game(
            bench->game, slot,
            &(Message){MESSAGE_RESOURCE_GATHER, .resource_gather = {bench->trees[slot]}});
    }
}

static void walk(Bench *bench) {
    double step_mm = (double)WALK_M_PER_S * TICK_MS / MOVES_PER_TICK;
    bench->sequence++;
    for (uint16_t slot = GATHERERS; slot < (uint16_t)(GATHERERS + WALKERS); slot++) {
        Root root = bench->roots[slot];
        root.position.mm[0] += (int32_t)(step_mm * cos(slot));
        root.position.mm[2] += (int32_t)(step_mm * sin(slot));
        game_move(bench->game, slot,
                  &(MoveMessage){bench->sequence, bench->placements[slot], root});
    }
    settle(bench);
}

static void measure_play(Bench *bench) {
    double ticks_ms = 0;
    double worst_tick_ms = 0;
    double walking_ms = 0;
    uint64_t messages = bench->messages;
    for (uint64_t step = 1; step <= (uint64_t)TICKS * MOVES_PER_TICK; step++) {
        bench->now_us = step * TICK_MS * US_PER_MS / MOVES_PER_TICK;
        game_set_time(bench->game, bench->now_us, 0);
        double began_ms = cpu_ms();
        settle(bench);
        double ticked_ms = cpu_ms();
        walk(bench);
        walking_ms += cpu_ms() - ticked_ms;
        ticks_ms += ticked_ms - began_ms;
        worst_tick_ms = fmax(worst_tick_ms, ticked_ms - began_ms);
        if (step % MOVES_PER_TICK == 1) {
            keep_gathering(bench);
        }
    }
    GameCounters counters = admin_counters(bench->game);
    double seconds = TICKS * TICK_MS / 1000.0;
    printf("a tick               %6.2f ms, %.2f at worst\n", ticks_ms / TICKS, worst_tick_ms);
    printf("moves and their news %6.2f%% of a core\n", walking_ms / seconds / 10);
    printf("rolls a tick         %6.0f\n", (double)counters.rolls / TICKS);
    printf("messages a second    %6.0f\n", (double)(bench->messages - messages) / seconds);
    printf("moves refused        %6.0f\n", (double)counters.moves_refused);
}

// What a game's shop might do: it takes one item, gives another, and counts the sale.
static void measure_transactions(Bench *bench) {
    const Catalog *catalog = &bench->game->env.catalog;
    Transaction *transaction = bench->game->transaction;
    Stack goods[] = {{catalog_find(catalog, CONTENT_ITEMS, "bronze_pickaxe"), 1},
                     {catalog_find(catalog, CONTENT_ITEMS, "bronze_hatchet"), 1}};
    uint32_t refused = 0;
    double began_ms = cpu_ms();
    for (uint32_t i = 0; i < TRANSACTIONS; i++) {
        Character *buyer = roster_at(&bench->game->roster, (uint16_t)(GATHERERS + i % WALKERS));
        uint32_t turn = i / WALKERS % 2;
        transaction_begin(transaction, "shop");
        transaction_take(transaction, goods[turn], in_bag(buyer), CAUSE_TAKE);
        transaction_give(transaction, goods[1 - turn], in_bag(buyer), CAUSE_GIVE);
        transaction_set_value(transaction, buyer, "sales", turn ? "even" : "odd");
        refused += transaction_commit(transaction).reason != REFUSAL_NONE;
        buffer_clear(&bench->journal.open);
    }
    printf("a transaction        %6.2f us, and %u refused\n",
           (cpu_ms() - began_ms) * 1000 / TRANSACTIONS, refused);
}

int main(void) {
    Report report = {0};
    Bench *bench = memory_alloc(1, sizeof *bench);
    bench->game =
        game_create(&(GameDef){.content = content_load(content_default_world(), &report),
                               .rules = {.tick_ms = TICK_MS,
                                         .speed_max_m_per_s = 8,
                                         .hop_max_m = 10,
                                         .resource_range_m = 220},
                               .journal = &bench->journal,
                               .stored = {.read = read_nothing},
                               .callbacks = {bench, encode, encode, moved, .has_room = has_room}});
    report_free(&report);
    measure_characters(bench);
    populate(bench);
    measure_play(bench);
    measure_transactions(bench);
    game_destroy(bench->game);
    journal_free(&bench->journal);
    free(bench);
    return 0;
}
