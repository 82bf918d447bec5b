// Measures what it costs the game to take the moves of a crowd in a space with a collision mesh, in
// simulated time. Only the game's own CPU time counts. docs/walls.md has the figures.
#include "server/game/admin.h"
#include "tests/server/game/collision/walker.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    MOVERS = 1000,
    GROUND_CELLS = 317, // for 200,000 triangles
    FRAMES_PER_MOVE = 2,
    MOVES = 30 * 30,
    HEAD_START_FRAMES_MAX = 3000 // so that the crowd is spread over the level
};

typedef enum {
    CROWD_HONEST,
    CROWD_LOSSY,   // a tenth of the moves are lost
    CROWD_CHEATING // each move goes into the vault, and claims that many before it were lost
} Crowd;

typedef struct {
    Game *game;
    Journal journal;
    Random random;
    Walker walkers[MOVERS];
    MoveMessage moves[MOVERS];
} Bench;

static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void note_placement(void *context, uint16_t slot, const Message *message,
                           CommitNumber after) {
    (void)after;
    if (message->type == MESSAGE_PLACED) {
        ((Bench *)context)->moves[slot].placement = message->placed.placement;
    }
}

static void ignore_move(void *context, uint16_t slot, uint32_t space, Root root, bool jumped) {
    (void)context, (void)slot, (void)space, (void)root, (void)jumped;
}

static bool has_room(void *context, uint16_t slot) {
    (void)context, (void)slot;
    return true;
}

static void read_nothing(void *source, const Table *table, RowVisitor *visit, void *context) {
    (void)source, (void)table, (void)visit, (void)context;
}

static void populate(Bench *bench, Crowd crowd) {
    for (uint16_t slot = 0; slot < (uint16_t)MOVERS; slot++) {
        Walker *walker = &bench->walkers[slot];
        *walker = walker_create(slot, slot % 2);
        uint32_t frames = random_below(&bench->random, HEAD_START_FRAMES_MAX);
        for (uint32_t i = 0; i < frames || !walker->is_grounded; i++) {
            walker_run_frame(walker);
        }
        Position start =
            crowd == CROWD_CHEATING ? (Position){{19000, 0, 13000}} : walker_position(walker);
        game_join(bench->game, slot, slot + 1U, &(Appearance){0});
        admin_teleport(bench->game, slot + 1U, NULL, start, NULL);
    }
}

// Returns the CPU time that the game took.
static double move_all(Bench *bench, Crowd crowd) {
    for (size_t slot = 0; slot < MOVERS; slot++) {
        for (int i = 0; i < FRAMES_PER_MOVE; i++) {
            walker_run_frame(&bench->walkers[slot]);
        }
        MoveMessage *move = &bench->moves[slot];
        move->sequence = (uint16_t)(move->sequence + (crowd == CROWD_CHEATING ? 100 : 1));
        move->root.position = crowd == CROWD_CHEATING ? (Position){{22000, 0, 13000}}
                                                      : walker_position(&bench->walkers[slot]);
    }
    double began_ms = cpu_ms();
    for (uint16_t slot = 0; slot < (uint16_t)MOVERS; slot++) {
        if (crowd != CROWD_LOSSY || random_below(&bench->random, 10) > 0) {
            game_move(bench->game, slot, &bench->moves[slot]);
        }
    }
    game_update(bench->game);
    return cpu_ms() - began_ms;
}

static void measure(const GltfTriangles *triangles, Crowd crowd, const char *label) {
    Report report = {0};
    Bench *bench = memory_alloc(1, sizeof *bench);
    double began_ms = cpu_ms();
    Content *content = level_load(triangles, "", "", &report);
    double load_ms = cpu_ms() - began_ms;
    bench->game = game_create(&(GameDef){
        .content = content,
        .rules = {.tick_ms = 600, .speed_max_m_per_s = 8, .hop_max_m = 10, .resource_range_m = 220},
        .journal = &bench->journal,
        .stored = {.read = read_nothing},
        .callbacks = {bench, note_placement, note_placement, ignore_move, .has_room = has_room}});
    populate(bench, crowd);

    double busy_ms = 0;
    double worst_ms = 0;
    uint64_t now_us = 0;
    for (int i = 0; i < MOVES; i++) {
        now_us += (uint64_t)FRAMES_PER_MOVE * WALKER_FRAME_US;
        game_set_time(bench->game, now_us, 0);
        double round_ms = move_all(bench, crowd);
        busy_ms += round_ms;
        worst_ms = fmax(worst_ms, round_ms);
        buffer_clear(&bench->journal.open);
    }
    printf(
        "%-10s %5.1f%% of a core, %6.1f ms in the worst round, %6llu refused, loaded in %.0f ms\n",
        label, 100 * busy_ms * US_PER_MS / (double)now_us, worst_ms,
        (unsigned long long)admin_counters(bench->game).moves_refused, load_ms);
    game_destroy(bench->game);
    journal_free(&bench->journal);
    report_free(&report);
    free(bench);
}

int main(void) {
    GltfTriangles triangles = level_triangles(GROUND_CELLS);
    printf("%d movers at 30 Hz, %zu triangles\n", MOVERS, triangles.count);
    measure(&triangles, CROWD_HONEST, "honest");
    measure(&triangles, CROWD_LOSSY, "10% loss");
    measure(&triangles, CROWD_CHEATING, "cheating");
    free(triangles.items);
    return 0;
}
