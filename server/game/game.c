#include "server/game/game.h"

#include "base/text.h"
#include "server/game/character/cosmetics.h"
#include "server/game/game_limits.h"
#include "server/game/game_parts.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// --- Content. ---

static void send_to_all(void *context, const Message *message) {
    Game *game = context;
    for (size_t i = 0; i < game->roster.online.count; i++) {
        character_notify(&game->env, game->roster.online.items[i], message, 0);
    }
}

static void announce_definitions(Game *game) {
    catalog_define_changes(&game->env.catalog,
                           (DefinitionSink){send_to_all, game, game->env.rules.accept_swings});
}

// Nothing here can fail, which is what makes a reload whole or nothing.
static void adopt(Game *game, Content *content) {
    content_destroy(game->old_content);
    game->old_content = game->content;
    game->content = content;
    catalog_adopt(&game->env.catalog, content);
    announce_definitions(game);
    resources_adopt(&game->resources);
    fixtures_adopt(&game->fixtures);
    swinging_adopt(&game->swinging);
    objects_adopt(&game->objects);
    // Before anyone is moved, since these look at what the old content defined.
    crafting_review_all(&game->crafting);
    shops_adopt(&game->shops);
    for (size_t i = 0; i < game->roster.online.count; i++) {
        Character *character = game->roster.online.items[i];
        movement_adopt(&game->movement, character);
        gathering_review_walls(&game->gathering, character);
        character_send_skills(&game->env, character);
        cosmetics_review(&game->env, character);
        gathering_review(&game->gathering, character);
        trade_review(&game->trades, character);
    }
}

bool game_adopt_content(Game *game, Content *content, Error *error) {
    if (!catalog_can_adopt(&game->env.catalog, content)) {
        return error_set(error,
                         "The old and the new content have more than %d equipment slots "
                         "between them. Restart the server to load the new.",
                         EQUIPMENT_SLOTS_MAX);
    }
    if (!resources_can_adopt(&game->resources, content)) {
        return error_set(error, "Reloads have used up the ids of placed resources. Restart the "
                                "server to load the new content.");
    }
    adopt(game, content);
    return true;
}

uint32_t game_make_space(Game *game, const char *id) {
    Catalog *catalog = &game->env.catalog;
    uint32_t space = catalog_intern(catalog, CONTENT_SPACES, id);
    catalog_entry(catalog, CONTENT_SPACES, space)->by_operator = true;
    OperatorSpaceRow row = {0};
    catalog_copy_id(catalog, CONTENT_SPACES, space, row.space);
    journal_put(game->env.journal, &OPERATOR_SPACES_TABLE, &row);
    log_line(&game->env.log, LOG_LEVEL_INFO, "Made the space %s, which content does not have", id);
    announce_definitions(game);
    resources_review_spawned(&game->resources);
    fixtures_review_spawned(&game->fixtures);
    return space;
}

static bool visit_space(void *context, const void *stored, Error *error) {
    Catalog *catalog = context;
    const OperatorSpaceRow *row = stored;
    uint32_t space;
    if (!catalog_restore_id(catalog, CONTENT_SPACES, row->space, &space, error)) {
        return false;
    }
    catalog_entry(catalog, CONTENT_SPACES, space)->by_operator = true;
    return true;
}

// --- Life. ---

// These carry news from a part to those above it, which it cannot name.

static void on_character_changed(void *context, Character *character) {
    trade_review(&((Game *)context)->trades, character);
    gathering_review(&((Game *)context)->gathering, character);
    crafting_review(&((Game *)context)->crafting, character);
}

static void on_gathering_begins(void *context, const Character *character) {
    crafting_stop(&((Game *)context)->crafting, character, STOP_SWITCHED);
}

static void on_resource_lost(void *context, Resource *resource, ResourceLoss loss) {
    gathering_stop_all(&((Game *)context)->gathering, resource, loss);
}

// Member by member, since several parts are large and mostly never touched.
static void connect_parts(Game *game) {
    Environment *env = &game->env;
    Roster *roster = &game->roster;
    Replication *replication = &game->replication;
    roster->env = env;
    replication->env = env;
    game->fixtures = (Fixtures){.env = env, .replication = replication};
    game->resources = (Resources){
        .env = env, .replication = replication, .lost = on_resource_lost, .context = game};
    game->ground = (Ground){.env = env, .replication = replication};
    game->transaction = transaction_create(
        &(TransactionDef){env, roster, &game->ground, on_character_changed, game});

    game->trades.env = env;
    game->trades.roster = roster;
    game->trades.transaction = game->transaction;

    game->gathering.env = env;
    game->gathering.resources = &game->resources;
    game->gathering.transaction = game->transaction;
    game->gathering.beginning = on_gathering_begins;
    game->gathering.context = game;

    game->crafting.env = env;
    game->crafting.fixtures = &game->fixtures;
    game->crafting.transaction = game->transaction;
    game->crafting.gathering = &game->gathering;

    game->shops.env = env;
    game->shops.roster = roster;
    game->shops.fixtures = &game->fixtures;
    game->shops.transaction = game->transaction;

    game->swinging.env = env;
    game->swinging.gathering = &game->gathering;
    game->swinging.grid = &replication->grid;

    game->movement.env = env;
    game->movement.roster = roster;
    game->movement.replication = replication;
    game->movement.gathering = &game->gathering;
    game->movement.swinging = &game->swinging;
    game->movement.crafting = &game->crafting;
    game->movement.shops = &game->shops;
    game->movement.store_due_us = NEVER_US;

    game->objects.env = game->messages.env = env;
    game->objects.roster = game->messages.roster = roster;
    game->objects.replication = replication;
}

Game *game_create(const GameDef *def) {
    Game *game = memory_alloc(1, sizeof *game);
    game->env = (Environment){.rules = def->rules,
                              .world = def->world ? def->world : "",
                              .journal = def->journal,
                              .callbacks = def->callbacks,
                              .log = def->log,
                              .random = {def->seed},
                              .now_us = def->now_us,
                              .unix_s = def->unix_s};
    connect_parts(game);

    // Timers are set by the clock, and stored ids get their numbers after those of content.
    RowSource stored = def->stored;
    environment_restore_clock(&game->env, stored);
    adopt(game, def->content);
    roster_restore_world_values(&game->roster, stored);
    stored.read(stored.source, &OPERATOR_SPACES_TABLE, visit_space, &game->env.catalog);
    resources_restore(&game->resources, stored);
    ground_restore(&game->ground, stored);
    objects_restore(&game->objects, stored);
    fixtures_restore(&game->fixtures, stored);
    shops_restore(&game->shops, stored);
    announce_definitions(game);
    return game;
}

void game_destroy(Game *game) {
    shops_free(&game->shops);
    free(game->crafting.active.items);
    swinging_free(&game->swinging);
    free(game->gathering.active.items);
    free(game->trades.open.items);
    transaction_destroy(game->transaction);
    ground_free(&game->ground);
    entities_free(&game->objects.all);
    resources_free(&game->resources);
    fixtures_free(&game->fixtures);
    replication_free(&game->replication);
    roster_free(&game->roster);
    catalog_free(&game->env.catalog);
    content_destroy(game->content);
    content_destroy(game->old_content);
    free(game);
}

void game_set_rules(Game *game, const GameRules *rules) {
    GameRules old = game->env.rules;
    game->env.rules = *rules;
    if (rules->tick_ms != old.tick_ms) {
        game->env.clock.tick_began_us = game->env.now_us;
    }
    if (rules->resource_range_m != old.resource_range_m) {
        replication_review_all(&game->replication);
    }
    if (rules->accept_swings != old.accept_swings) {
        announce_definitions(game);
    }
}

// --- Time. ---

void game_set_time(Game *game, uint64_t now_us, int64_t unix_s) {
    environment_advance(&game->env, now_us);
    game->env.unix_s = unix_s;
}

static uint64_t sooner(uint64_t a_us, uint64_t b_us) {
    return MIN_OF(a_us, b_us);
}

// Returns when it next has work.
static uint64_t expire_piles(Game *game) {
    const Environment *env = &game->env;
    for (size_t expired = 0; game->ground.piles.count > 0; expired++) {
        Pile *pile = ground_oldest(&game->ground);
        uint64_t expires_age_us = pile->expires_age_ms * US_PER_MS;
        if (expires_age_us > env->clock.age_us) {
            return env->now_us + expires_age_us - env->clock.age_us;
        }
        if (expired == GROUND_EXPIRIES_PER_UPDATE_MAX) {
            return env->now_us;
        }
        transaction_begin(game->transaction, NULL);
        transaction_take(game->transaction, pile->stack, in_pile(pile), CAUSE_EXPIRE);
        transaction_commit(game->transaction);
    }
    return NEVER_US;
}

// While the journal fails these wait, since their news would hold up every player's queue.
static uint64_t run_stored_timers(Game *game) {
    if (game->env.journal->failing) {
        return environment_tick_us(&game->env, game->env.clock.tick + 1);
    }
    uint64_t next_us = resources_respawn_due(&game->resources);
    next_us = sooner(next_us, crafting_burn_out(&game->crafting));
    next_us = sooner(next_us, shops_update(&game->shops));
    next_us = sooner(next_us, expire_piles(game));
    if (next_us != NEVER_US) {
        next_us = sooner(next_us, environment_keep_clock(&game->env));
    }
    // With nobody to see them, spots rest, so that an empty server sleeps.
    return game->roster.online.count > 0 ? sooner(next_us, resources_move_due(&game->resources))
                                         : next_us;
}

uint64_t game_update(Game *game) {
    uint64_t next_us = gathering_update(&game->gathering);
    next_us = sooner(next_us, crafting_update(&game->crafting));
    next_us = sooner(next_us, trades_update(&game->trades));
    next_us = sooner(next_us, run_stored_timers(game));
    next_us = sooner(next_us, objects_update(&game->objects));
    next_us = sooner(next_us, movement_update(&game->movement));
    return sooner(next_us, replication_update(&game->replication));
}

void game_checkpoint(Game *game) {
    environment_store_clock(&game->env);
}

// --- Players. ---

static size_t count_ids(const Catalog *catalog) {
    size_t count = 0;
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        count += catalog->tables[table].entries.count;
    }
    return count;
}

Character *game_load_character(Game *game, uint32_t player_id, RowSource rows) {
    size_t id_count = count_ids(&game->env.catalog);
    roster_load(&game->roster, rows);
    if (count_ids(&game->env.catalog) >
        id_count) { // they hold something that content does not have
        announce_definitions(game);
    }
    Character *character = roster_find(&game->roster, player_id);
    if (character) {
        environment_report(&game->env, (GameEvent){GAME_EVENT_LOADED, .player_id = player_id});
    }
    return character;
}

static void give_starter_kit(Game *game, Character *character) {
    transaction_begin(game->transaction, NULL);
    for (size_t i = 0; i < game->content->starter_kit.count; i++) {
        ContentStack kit = game->content->starter_kit.items[i];
        Stack stack = {catalog_number(&game->env.catalog, CONTENT_ITEMS, kit.item), kit.quantity};
        Savepoint before = transaction_savepoint(game->transaction);
        transaction_give(game->transaction, stack, in_bag(character), CAUSE_STARTER_KIT);
        transaction_check_or_undo(game->transaction, before);
    }
    transaction_commit(game->transaction);
}

// A login that says nothing of appearance, or nothing valid, keeps the stored one.
static bool take_appearance(Character *character, const Appearance *asked) {
    bool silent =
        asked->avatar[0] == '\0' && asked->height_mm == HEIGHT_DEFAULT_MM && !asked->left_handed;
    return !silent && !character_check_appearance(asked).reason &&
           character_set_appearance(character, asked);
}

void game_arrive(Game *game, uint32_t player_id, const WorldPlace *place) {
    const Catalog *catalog = &game->env.catalog;
    uint32_t space = place->space[0] ? catalog_find(catalog, CONTENT_SPACES, place->space)
                                     : catalog_first_space(catalog);
    Root root = place->root;
    bool is_known = catalog_space(catalog, space) != NULL;
    bool has_room = is_known && place->has_position &&
                    content_box_contains(catalog_space_bounds(catalog, space), root.position) &&
                    movement_find_room(&game->movement, space, &root.position);
    if (!is_known || has_room != place->has_position) {
        log_event(&game->env.log, LOG_LEVEL_WARNING,
                  (LogFields){.event = "rescue", .player_id = player_id},
                  "Player %u was sent to a place in \"%s\" that this world does not have",
                  player_id,
                  place->space[0] ? place->space : catalog_id(catalog, CONTENT_SPACES, space));
    }
    space = is_known ? space : catalog_first_space(catalog);
    Character *character = roster_find(&game->roster, player_id);
    if (character) {
        movement_jump(&game->movement, character, space,
                      has_room ? root : catalog_space(catalog, space)->spawn, "door");
    }
}

// A position in one world means nothing in another.
static void leave_other_world(Game *game, Character *character) {
    const char *here = game->env.world;
    if (here[0] && character->world[0] && strcmp(character->world, here) != 0) {
        game_arrive(game, character->player_id, &(WorldPlace){0});
    }
    text_copy(character->world, sizeof character->world, here);
}

static Character *prepare_character(Game *game, uint32_t player_id, const Appearance *appearance) {
    Character *character = roster_find(&game->roster, player_id);
    bool is_new = !character;
    if (is_new) {
        character = roster_add(&game->roster, player_id);
        give_starter_kit(game, character);
    }
    leave_other_world(game, character);
    bool restyled = !game->env.journal->failing && take_appearance(character, appearance);
    if (is_new || restyled) {
        character_store(&game->env, character);
    }
    movement_rescue(&game->movement, character);
    return character;
}

typedef struct {
    const Environment *env;
    const Character *character;
} Newcomer;

static void send_to_newcomer(void *context, const Message *message) {
    const Newcomer *newcomer = context;
    character_notify(newcomer->env, newcomer->character, message, 0);
}

void game_join(Game *game, uint16_t slot, uint32_t player_id, const Appearance *appearance) {
    Environment *env = &game->env;
    Appearance asked = {appearance->avatar ? appearance->avatar : "",
                        appearance->height_mm > 0 ? appearance->height_mm : HEIGHT_DEFAULT_MM,
                        appearance->left_handed};
    Character *character = prepare_character(game, player_id, &asked);
    roster_join(&game->roster, character, slot);
    assert(!gathering_session(&game->gathering, character));
    replication_join(&game->replication, slot);

    catalog_define_all(
        &env->catalog,
        (DefinitionSink){send_to_newcomer, &(Newcomer){env, character}, env->rules.accept_swings});
    movement_join(&game->movement, character);
    character_send_items(env, character);
    character_send_skills(env, character);
    cosmetics_send_all(env, character);
    Refusal looks = character_check_appearance(&asked);
    if (looks.reason) {
        character_refuse(env, character, MESSAGE_LOGIN, looks);
    }
}

bool game_is_synced(const Game *game, uint16_t slot) {
    return game->replication.viewers[slot].synced;
}

void game_leave(Game *game, uint16_t slot) {
    Character *character = roster_at(&game->roster, slot);
    gathering_stop(&game->gathering, character, STOP_DISCONNECTED);
    crafting_stop(&game->crafting, character, STOP_DISCONNECTED);
    shops_close(&game->shops, character, gathering_stop_word(STOP_DISCONNECTED));
    trade_leave(&game->trades, character);
    objects_leave(&game->objects, character);
    swinging_leave(&game->swinging, slot);
    replication_leave(&game->replication, slot);
    roster_leave(&game->roster, character);
}

GamePresence game_presence(const Game *game, uint16_t slot) {
    const Character *character = roster_at(&game->roster, slot);
    return (GamePresence){character->space, character->root, character_appearance(character),
                          character->last_visible_change};
}

void game_describe(const Game *game, uint16_t slot, Stream *records) {
    const Character *character = roster_at(&game->roster, slot);
    if (character->inventory.equipment.count > 0) {
        Message equipment = character_equipment_message(character);
        message_write(records, &equipment);
    }
    if (character->cosmetics.count > 0) {
        Message cosmetics = cosmetics_message(character);
        if (cosmetics.cosmetics_updated.cosmetics.count > 0) {
            message_write(records, &cosmetics);
        }
    }
    const GatheringSession *session = gathering_session(&game->gathering, character);
    if (session && session->tool != 0) {
        Message tool =
            character_tool_message(character, session->tool, session->resource->entity.id);
        message_write(records, &tool);
    }
    const CraftingSession *making = crafting_session(&game->crafting, character);
    if (making && making->tool != 0) {
        Message tool = character_tool_message(character, making->tool, 0);
        message_write(records, &tool);
    }
}

void game_move(Game *game, uint16_t slot, const MoveMessage *move) {
    movement_move(&game->movement, roster_at(&game->roster, slot), move);
}

bool game_admit(Game *game, uint16_t slot, MessageType request, bool is_action,
                bool needs_storage) {
    Character *character = roster_at(&game->roster, slot);
    bool in_rate = !is_action || character_may_act(&game->env, character);
    if (in_rate && !(needs_storage && game->env.journal->failing)) {
        return true;
    }
    character_refuse(&game->env, character, request,
                     refusal_of(in_rate ? REFUSAL_STORAGE : REFUSAL_RATE));
    return false;
}

bool game_handle(Game *game, uint16_t slot, GameHandler *handler, const Message *request) {
    Character *character = roster_at(&game->roster, slot);
    Refusal refusal = handler(game, character, request);
    if (refusal.reason) {
        character_refuse(&game->env, character, request->type, refusal);
    }
    return !refusal.reason;
}

bool game_wants_reach(const Game *game, uint16_t slot) {
    return swinging_wants_reach(&game->swinging, slot);
}

void game_reach(Game *game, uint16_t slot, const Reach *reach) {
    swinging_take_reach(&game->swinging, roster_at(&game->roster, slot), reach);
}
