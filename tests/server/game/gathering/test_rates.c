// Over a million rolls of real sessions, against chances that were worked out from the rules.
#include "server/game/admin.h"
#include "server/game/game_parts.h"
#include "server/host/requests.h"
#include "server/journal/memory_store.h"
#include "tests/server/game/content/worlds.h"
#include "tests/server/game/support/client_view.h"
#include "tests/support/suite.h"

#include <math.h>

enum {
    PLAYERS = 100,
    ROLLS = 120000 // for each case
};

typedef struct {
    const char *kind;
    const char *tool;
    const char *skill;
    uint32_t level;
    const char *item;
    double chance;
} Case;

static const Case CASES[] = {
    {"spot", "rod", "fishing", 62, "trout", 75 / 256.0},
    {"spot", "rod", "fishing", 74, "trout", 80 / 256.0},
    {"deep_spot", "rod", "fishing", 85, "shark", 57 / 256.0},
    {"deep_spot", "rod", "fishing", 85, "trout", (1 - 57 / 256.0) * 85 / 256.0},
    {"tree", "bronze_hatchet", "woodcutting", 1, "logs", 65 / 256.0},
    {"tree", "bronze_hatchet", "woodcutting", 99, "logs", 201 / 256.0},
    {"tree", "iron_hatchet", "woodcutting", 1, "logs", 97 / 256.0},
    {"copper", "bronze_pickaxe", "mining", 62, "copper_ore", 1.0},
    {"copper", "bronze_pickaxe", "mining", 1, "gem", 101 / 256.0 * 0.01},
};

// Nothing depletes or gives experience, and yields stack, so that each session stays as it began.
static Content *load_world(void) {
    return WORLD(
        "items.json",
        "[{'id':'rod'},{'id':'bronze_hatchet'},{'id':'iron_hatchet'},{'id':'bronze_pickaxe'},"
        "{'id':'trout','stackable':true},{'id':'shark','stackable':true},"
        "{'id':'logs','stackable':true},{'id':'copper_ore','stackable':true},"
        "{'id':'gem','stackable':true}]",
        "resources.json",
        "[{'id':'spot','type':'fishing_spot','toolRequired':'rod','harvestYield':["
        "  {'itemId':'trout','xpAmount':0,'catchLow':48,'catchHigh':90}]},"
        "{'id':'deep_spot','type':'fishing_spot','toolRequired':'rod','harvestYield':["
        "  {'itemId':'trout','xpAmount':0,'catchLow':48,'catchHigh':90},"
        "  {'itemId':'shark','xpAmount':0,'levelRequired':76,'catchLow':8,'catchHigh':64}]},"
        "{'id':'tree','type':'tree','toolRequired':'hatchet','depleteChance':0,'harvestYield':["
        "  {'itemId':'logs','xpAmount':0}]},"
        "{'id':'copper','type':'ore','toolRequired':'pickaxe','depleteChance':0,'harvestYield':["
        "  {'itemId':'copper_ore','xpAmount':0},{'itemId':'gem','chance':0.01}]}]");
}

typedef struct {
    uint32_t gained[VIEW_NUMBERS];
} Tally;

static void tally_gain(void *context, uint16_t slot, const Message *message, CommitNumber after) {
    (void)slot;
    (void)after;
    REQUIRE(message->type != MESSAGE_REQUEST_REFUSED && message->type != MESSAGE_GATHERING_STOPPED);
    if (message->type == MESSAGE_ITEM_GAINED) {
        ((Tally *)context)->gained[message->item_gained.item] += message->item_gained.quantity;
    }
}

static bool has_room(void *context, uint16_t slot) {
    (void)context;
    (void)slot;
    return true;
}

static void start_sessions(Game *game, const Case *rolled) {
    uint32_t resource_id;
    ck_assert(admin_spawn(game, rolled->kind, NULL, (Position){0}, &resource_id, NULL));
    for (uint16_t slot = 0; slot < (uint16_t)PLAYERS; slot++) {
        game_join(game, slot, slot + 1U, &(Appearance){0});
        REQUIRE(admin_give(game, &(ItemOrder){slot + 1U, rolled->tool, 1, ""}, NULL));
        REQUIRE(admin_set_level(game, slot + 1U, rolled->skill, rolled->level, NULL));
        requests_handle_in_game(
            game, slot, &(Message){MESSAGE_RESOURCE_GATHER, .resource_gather = {resource_id}});
    }
}

START_TEST(yields_match_the_formula) {
    const Case *rolled = &CASES[_i];
    Tally tally = {0};
    Journal journal = {0};
    MemoryStore *store = memory_store_create();
    Game *game = game_create(
        &(GameDef){.content = load_world(),
                   .rules = {.tick_ms = 600, .resource_range_m = 200},
                   .seed = (uint64_t)_i,
                   .journal = &journal,
                   .stored = memory_store_source(store),
                   .callbacks = {&tally, tally_gain, tally_gain, NULL, .has_room = has_room}});
    start_sessions(game, rolled);
    while (game->gathering.rolls < ROLLS) {
        game_set_time(game, game_update(game), 0);
        buffer_clear(&journal.open);
    }
    ck_assert_uint_eq(game->gathering.rolls, ROLLS);

    double gained = tally.gained[catalog_find(&game->env.catalog, CONTENT_ITEMS, rolled->item)];
    double deviation = sqrt(ROLLS * rolled->chance * (1 - rolled->chance));
    ck_assert_double_eq_tol(gained, ROLLS * rolled->chance, 3 * deviation + 0.5);
    game_destroy(game);
    journal_free(&journal);
    memory_store_destroy(store);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, yields_match_the_formula, 0, COUNT_OF(CASES));
}
