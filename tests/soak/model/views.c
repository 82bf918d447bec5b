#include "tests/soak/model/views.h"

#include "server/game/admin.h"
#include "server/game/game_parts.h"
#include "server/host/host_state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Past its range, a thing may be known for this much farther.
#define PLAYER_SLACK_M(range_m) (fmax(2, 0.1 * (range_m)) + 0.01)
#define SCENERY_SLACK_M 78
#define ROOT_TOLERANCE_M 0.002

// One client's view, under comparison.
typedef struct {
    const Sim *sim;
    const Witness *witness;
    CharacterReport own;
    Error *difference;
} Viewing;

static void differ(const Viewing *viewing, Line how) {
    if (viewing->difference->message[0] == '\0') {
        error_set(viewing->difference, "client %u: %s", viewing->witness->number, how.text);
    }
}

static double gap_m(const double at[3], Position position) {
    return position_distance_m(position_from_metres(at), position);
}

static void compare_fact(void *context, const char *name, const char *value) {
    const Viewing *viewing = context;
    const char *stored = facts_now(&viewing->witness->books->facts, name);
    if (strcmp(stored, value) != 0) {
        differ(viewing, facts_line("`%s` is `%s`, and on disk `%s`", name, value, stored));
    }
}

// Returns `shown`.
static bool compare_presence(const Viewing *viewing, Line what, bool shown, double distance_m,
                             double range_m, double slack_m) {
    if (shown ? distance_m > range_m + slack_m : distance_m < range_m - 0.01) {
        differ(viewing, facts_line("%s is %s at %.1f m, in a range of %.0f m", what.text,
                                   shown ? "shown" : "missing", distance_m, range_m));
    }
    return shown;
}

static double distance_m(const Viewing *viewing, const char *space, Position position) {
    return strcmp(space, viewing->own.space) == 0
               ? position_distance_m(position, viewing->own.root.position)
               : INFINITY;
}

static bool are_parted(const Viewing *viewing, uint32_t other_id) {
    const MemoryStore *store = viewing->sim->disk.store;
    uint32_t own_id = gather_self(viewing->witness->client)->id;
    for (size_t row = 0; row < memory_store_count(store, "blocks"); row++) {
        int64_t by = memory_store_integer(store, "blocks", row, "player_id");
        int64_t of = memory_store_integer(store, "blocks", row, "blocked_id");
        if ((by == own_id && of == other_id) || (by == other_id && of == own_id)) {
            return true;
        }
    }
    return false;
}

static void compare_player(const Viewing *viewing, const GatherPlayer *sender) {
    const GatherClient *client = viewing->witness->client;
    CharacterReport report;
    if (!admin_inspect(viewing->sim->host->game, sender->id, &report, viewing->difference)) {
        return;
    }
    const GatherPlayer *shown = gather_player(client, sender->id);
    double range_m = viewing->sim->settings.relay.view_range_m;
    if (compare_presence(viewing, facts_line("player %u", sender->id), shown,
                         are_parted(viewing, sender->id)
                             ? INFINITY
                             : distance_m(viewing, report.space, report.root.position),
                         range_m, PLAYER_SLACK_M(range_m))) {
        const char *tool = gather_catalog_id(client, GATHER_TABLE_ITEMS, shown->tool_item);
        const char *wrong = NULL;
        if (gap_m(shown->position, report.root.position) > ROOT_TOLERANCE_M) {
            wrong = "root";
        } else if (strcmp(tool, report.session.resource_id ? report.session.tool
                                                           : report.crafting.tool) != 0) {
            wrong = "tool";
        } else if ((tool[0] || shown == sender) &&
                   shown->resource_id != report.session.resource_id) {
            wrong = "session";
        } else if (shown->drawn != sender->drawn) {
            wrong = "Drawn";
        } else if (shown->tracked != sender->tracked) {
            wrong = "loss";
        } else if (shown->cosmetic_count != sender->cosmetic_count) {
            wrong = "cosmetics";
        }
        if (wrong) {
            differ(viewing, facts_line("player %u has the wrong %s", sender->id, wrong));
        }
    }
    admin_free_report(&report);
}

static void compare_resources(const Viewing *viewing) {
    const GatherClient *client = viewing->witness->client;
    uint32_t found = 0;
    ResourceReport report;
    for (size_t cursor = 0; admin_next_resource(viewing->sim->host->game, &cursor, &report);) {
        const GatherResource *shown = gather_resource(client, report.resource_id);
        if (!compare_presence(viewing, facts_line("resource %u", report.resource_id), shown,
                              distance_m(viewing, report.space, report.position),
                              viewing->sim->settings.game.resource_range_m, SCENERY_SLACK_M)) {
            continue;
        }
        found++;
        if (shown->depleted != report.depleted || gap_m(shown->position, report.position) > 0 ||
            strcmp(gather_catalog_id(client, GATHER_TABLE_KINDS, shown->kind), report.kind) != 0) {
            differ(viewing, facts_line("resource %u is not as on the server", report.resource_id));
        }
    }
    if (found != gather_resource_count(client)) {
        differ(viewing, facts_line("it shows a resource that is gone"));
    }
}

static void compare_objects(const Viewing *viewing) {
    const GatherClient *client = viewing->witness->client;
    uint32_t found = 0;
    ObjectReport report;
    for (size_t cursor = 0; admin_next_object(viewing->sim->host->game, &cursor, &report);) {
        const GatherObject *shown = gather_object(client, report.object_id);
        OnlinePlayer owner;
        if (report.owner_id &&
            !players_find(viewing->sim->host->players, report.owner_id, &owner)) {
            differ(viewing, facts_line("the owner of object %u has gone", report.object_id));
        }
        if (!compare_presence(viewing, facts_line("object %u", report.object_id), shown,
                              distance_m(viewing, report.space, report.position),
                              viewing->sim->settings.game.resource_range_m, SCENERY_SLACK_M)) {
            continue;
        }
        found++;
        if (shown->owner_id != report.owner_id || shown->held != report.held ||
            gap_m(shown->position, report.position) > 0 || strcmp(shown->kind, report.kind) != 0) {
            differ(viewing, facts_line("object %u is %.3f m off, with owner %u for %u",
                                       report.object_id, gap_m(shown->position, report.position),
                                       shown->owner_id, report.owner_id));
        }
    }
    if (found != gather_object_count(client)) {
        differ(viewing, facts_line("it shows an object that is gone"));
    }
}

static void compare_piles(const Viewing *viewing) {
    const MemoryStore *store = viewing->sim->disk.store;
    static const char TABLE[] = "ground_items";
    for (size_t row = 0; row < memory_store_count(store, TABLE); row++) {
        uint32_t id = (uint32_t)memory_store_integer(store, TABLE, row, "ground_item_id");
        Position at = {{(int32_t)memory_store_integer(store, TABLE, row, "x_mm"),
                        (int32_t)memory_store_integer(store, TABLE, row, "y_mm"),
                        (int32_t)memory_store_integer(store, TABLE, row, "z_mm")}};
        const GatherGroundItem *shown = gather_ground_item(viewing->witness->client, id);
        if (compare_presence(viewing, facts_line("pile %u", id), shown,
                             distance_m(viewing, memory_store_text(store, TABLE, row, "space"), at),
                             viewing->sim->settings.game.resource_range_m, SCENERY_SLACK_M) &&
            gap_m(shown->position, at) > 0) {
            differ(viewing, facts_line("pile %u is in the wrong place", id));
        }
    }
}

static void compare_session(const Viewing *viewing) {
    const GatherClient *client = viewing->witness->client;
    const GatherSession *session = gather_session(client);
    const Settings *settings = &viewing->sim->settings;
    if (session->use_legacy_hand_pose != settings->relay.use_legacy_hand_pose ||
        session->tick_ms != settings->game.tick_ms ||
        session->view_range_m != settings->relay.view_range_m) {
        differ(viewing, facts_line("its settings are out of date"));
    }
    const char *recipe = viewing->own.crafting.recipe;
    if (gather_crafting(client) != gather_catalog_find(client, GATHER_TABLE_RECIPES, recipe)) {
        differ(viewing, facts_line("it is wrong about what it crafts"));
    }
    if (strcmp(gather_catalog_id(client, GATHER_TABLE_SPACES, session->space),
               viewing->own.space) != 0) {
        differ(viewing, facts_line("it is in the wrong space"));
    }
}

static void compare_trade(const Viewing *viewing, const GatherClient *other) {
    const GatherClient *client = viewing->witness->client;
    const GatherTrade *own = gather_trade(client);
    const GatherTrade *theirs = gather_trade(other);
    if (own && own->player_id == gather_self(other)->id &&
        (!theirs || theirs->revision != own->revision ||
         theirs->mine.accepted != own->theirs.accepted ||
         memcmp(theirs->mine.items, own->theirs.items, sizeof own->theirs.items) != 0)) {
        differ(viewing, facts_line("its trade is not as player %u has it", own->player_id));
    }
}

static void compare_view(Viewing *viewing, const Witness *const *witnesses, size_t count) {
    const GatherClient *client = viewing->witness->client;
    if (viewing->witness->unstored.count > 0) {
        differ(viewing, facts_line("it was told something that was never stored"));
    }
    compare_session(viewing);
    witness_visit_view(viewing->witness, compare_fact, viewing);
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const GatherPlayer *sender = gather_self(witnesses[i]->client);
        compare_player(viewing, sender);
        compare_trade(viewing, witnesses[i]->client);
        found += gather_player(client, sender->id) != NULL;
    }
    if (found != gather_player_count(client) + 1) {
        differ(viewing, facts_line("it shows a player who has left"));
    }
    compare_resources(viewing);
    compare_piles(viewing);
    compare_objects(viewing);
}

bool views_agree(const Sim *sim, const Witness *const *witnesses, size_t count, Error *difference) {
    *difference = (Error){0};
    if (host_player_count(sim->host) != count) {
        return error_set(difference, "the server has %u players, and there are %zu",
                         host_player_count(sim->host), count);
    }
    for (size_t i = 0; i < count && difference->message[0] == '\0'; i++) {
        Viewing viewing = {sim, witnesses[i], .difference = difference};
        uint32_t id = gather_self(witnesses[i]->client)->id;
        if (admin_inspect(sim->host->game, id, &viewing.own, difference)) {
            compare_view(&viewing, witnesses, count);
            admin_free_report(&viewing.own);
        }
    }
    return difference->message[0] == '\0';
}

// Returns how many stacks there are.
static size_t compare_stacks(const Facts *facts, Line owner, const StackReport *stacks,
                             size_t count, Error *difference) {
    for (size_t i = 0; i < count; i++) {
        const StackReport *stack = &stacks[i];
        Line name = strncmp(owner.text, "bag", 3) == 0
                        ? facts_line("%s %u", owner.text, stack->index)
                        : facts_line("%s %s", owner.text, stack->slot ? stack->slot : stack->item);
        Line held = facts_line("%s %u", stack->item, stack->quantity);
        if (strcmp(facts_now(facts, name.text), held.text) != 0) {
            error_set(difference, "the server has `%s` as `%s`, and the disk as `%s`", name.text,
                      held.text, facts_now(facts, name.text));
        }
    }
    return count;
}

typedef struct {
    const MemoryStore *store;
    uint32_t player_id;
} PlayerRows;

static void visit_player_rows(void *source, const Table *table, RowVisitor *visit, void *context) {
    const PlayerRows *rows = source;
    for (size_t i = 0; i < memory_store_count(rows->store, table->name); i++) {
        if (memory_store_integer(rows->store, table->name, i, "player_id") == rows->player_id) {
            visit(context, memory_store_row(rows->store, table->name, i), NULL);
        }
    }
}

// One who is not in memory is loaded for the moment, behind the scripts' backs.
static bool inspect(const Sim *sim, uint32_t player_id, CharacterReport *report) {
    Game *game = sim->host->game;
    if (admin_inspect(game, player_id, report, NULL)) {
        return true;
    }
    GameObserver observer = game->env.observer;
    game->env.observer = (GameObserver){0};
    RowSource rows = {visit_player_rows, .source = &(PlayerRows){sim->disk.store, player_id}};
    Character *character = game_load_character(game, player_id, rows);
    if (character) {
        admin_inspect(game, player_id, report, NULL);
        roster_unload(&game->roster, character);
    }
    game->env.observer = observer;
    return character != NULL;
}

bool views_server_agrees(const Sim *sim, const Facts *facts, uint32_t last_id, Error *difference) {
    *difference = (Error){0};
    size_t held = admin_counters(sim->host->game).ground_items;
    for (uint32_t id = 1; id <= last_id; id++) {
        CharacterReport report;
        if (inspect(sim, id, &report)) {
            held += compare_stacks(facts, facts_line("bag %u", id), report.bag.items,
                                   report.bag.count, difference) +
                    compare_stacks(facts, facts_line("equipment %u", id), report.equipment.items,
                                   report.equipment.count, difference) +
                    compare_stacks(facts, facts_line("bank %u", id), report.bank.items,
                                   report.bank.count, difference);
            admin_free_report(&report);
        }
    }
    const MemoryStore *store = sim->disk.store;
    size_t stored =
        memory_store_count(store, "bag_items") + memory_store_count(store, "bank_items") +
        memory_store_count(store, "equipped_items") + memory_store_count(store, "ground_items");
    if (held != stored || memory_store_refusals(store) > 0) {
        error_set(difference, "the server has %zu stacks, and the disk %zu", held, stored);
    }
    return difference->message[0] == '\0';
}
