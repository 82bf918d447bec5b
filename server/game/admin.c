#include "server/game/admin.h"

#include "base/did_you_mean.h"
#include "base/text.h"
#include "server/game/character/cosmetics.h"
#include "server/game/content/odds.h"
#include "server/game/game_parts.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static Character *require_character(const Game *game, uint32_t player_id, Error *error) {
    Character *character = roster_find(&game->roster, player_id);
    if (!character) {
        error_set(error, "Player %u has no character yet: they have never entered the world.",
                  player_id);
    }
    return character;
}

// --- Looking. ---

static StackReport report_stack(const Catalog *catalog, uint32_t item, uint32_t quantity) {
    return (StackReport){.item = catalog_id(catalog, CONTENT_ITEMS, item),
                         .quantity = quantity,
                         .known = catalog_item(catalog, item) != NULL};
}

static void report_items(const Catalog *catalog, const Character *character,
                         CharacterReport *report) {
    for (uint32_t i = 0; i < character->inventory.bag.count; i++) {
        Stack stack = character->inventory.bag.cells[i];
        if (stack.item != 0) {
            StackReport entry = report_stack(catalog, stack.item, stack.quantity);
            entry.index = i;
            ARRAY_PUSH(&report->bag, entry);
        }
    }
    for (size_t i = 0; i < character->inventory.equipment.count; i++) {
        EquippedItem equipped = character->inventory.equipment.items[i];
        StackReport entry = report_stack(catalog, equipped.item, equipped.quantity);
        entry.slot = catalog_id(catalog, CONTENT_SLOTS, equipped.slot);
        ARRAY_PUSH(&report->equipment, entry);
    }
    for (size_t i = 0; i < character->inventory.bank.count; i++) {
        Stack stack = character->inventory.bank.items[i];
        ARRAY_PUSH(&report->bank, report_stack(catalog, stack.item, stack.quantity));
    }
}

static void report_skill(const Catalog *catalog, TrainedSkill state, CharacterReport *report) {
    const char *id = catalog_id(catalog, CONTENT_SKILLS, state.skill);
    ARRAY_PUSH(&report->skills, (SkillReport){id, state.level, state.xp_tenths});
}

static void report_skills(const Game *game, const Character *character, CharacterReport *report) {
    const Catalog *catalog = &game->env.catalog;
    for (uint32_t index = 0; index < game->content->skills.count; index++) {
        uint32_t skill = catalog_number(catalog, CONTENT_SKILLS, index);
        report_skill(catalog, character_skill(&game->env, character, skill), report);
    }
    for (size_t i = 0; i < character->skills.count; i++) {
        if (!catalog_skill(catalog, character->skills.items[i].skill)) {
            report_skill(catalog,
                         character_skill(&game->env, character, character->skills.items[i].skill),
                         report);
        }
    }
}

static SessionReport report_session(const Catalog *catalog, const GatheringSession *session) {
    if (!session) {
        return (SessionReport){.kind = "", .tool = ""};
    }
    return (SessionReport){
        .resource_id = session->resource->entity.id,
        .kind = catalog_id(catalog, CONTENT_KINDS, session->resource->kind),
        .tool = session->tool != 0 ? catalog_id(catalog, CONTENT_ITEMS, session->tool) : "",
        .by_swings = session->end_tick != NEVER_TICK,
    };
}

static CraftingReport report_crafting(const Catalog *catalog, const CraftingSession *session) {
    if (!session) {
        return (CraftingReport){.tool = ""};
    }
    const char *tool = session->tool != 0 ? catalog_id(catalog, CONTENT_ITEMS, session->tool) : "";
    return (CraftingReport){catalog_id(catalog, CONTENT_RECIPES, session->recipe), tool,
                            session->left};
}

bool admin_inspect(const Game *game, uint32_t player_id, CharacterReport *report, Error *error) {
    const Character *character = require_character(game, player_id, error);
    if (!character) {
        return false;
    }
    const Catalog *catalog = &game->env.catalog;
    *report = (CharacterReport){
        .space = catalog_id(catalog, CONTENT_SPACES, character->space),
        .root = character->root,
        .appearance = character_appearance(character),
        .crafting = report_crafting(catalog, crafting_session(&game->crafting, character)),
        .session = report_session(catalog, gathering_session(&game->gathering, character))};
    report_items(catalog, character, report);
    report_skills(game, character, report);
    for (size_t i = 0; i < character->cosmetics.count; i++) {
        HeldCosmetic held = character->cosmetics.items[i];
        const char *id = catalog_id(catalog, CONTENT_COSMETICS, held.cosmetic);
        ARRAY_PUSH(&report->cosmetics, (CosmeticReport){id, held.granted, held.worn});
    }
    for (size_t i = 0; i < character->values.count; i++) {
        StoredValue value = character->values.items[i];
        ARRAY_PUSH(&report->values, (ValueReport){value.name, value.text});
    }
    return true;
}

void admin_free_report(CharacterReport *report) {
    free(report->bag.items);
    free(report->equipment.items);
    free(report->bank.items);
    free(report->skills.items);
    free(report->cosmetics.items);
    free(report->values.items);
}

bool admin_next_resource(const Game *game, size_t *cursor, ResourceReport *report) {
    const EntityList *all = &game->resources.all;
    while (*cursor < all->count && !all->items[*cursor]->chunk) {
        ++*cursor;
    }
    if (*cursor >= all->count) {
        return false;
    }
    const Resource *resource = (const Resource *)all->items[(*cursor)++];
    uint64_t tick = game->env.clock.tick;
    *report = (ResourceReport){
        .resource_id = resource->entity.id,
        .kind = catalog_id(&game->env.catalog, CONTENT_KINDS, resource->kind),
        .space = catalog_id(&game->env.catalog, CONTENT_SPACES, resource->entity.space),
        .position = resource->entity.position,
        .spawned = !resource->placement,
        .depleted = resource->respawn_tick != 0,
        .respawn_ticks = (uint32_t)(MAX_OF(resource->respawn_tick, tick) - tick),
    };
    for (const GatheringSession *session = LIST_FIRST(&resource->gatherers); session;
         session = LIST_NEXT(session, at_resource)) {
        report->gatherers++;
    }
    return true;
}

GameCounters admin_counters(const Game *game) {
    GameCounters counters = {.characters = (uint32_t)game->roster.characters.count,
                             .sessions = (uint32_t)game->gathering.active.count,
                             .ground_items = (uint32_t)game->ground.piles.count,
                             .crafting_sessions = (uint32_t)game->crafting.active.count,
                             .fires = (uint32_t)game->fixtures.fire_count,
                             .ticks = game->gathering.ticks + game->crafting.ticks,
                             .ticks_late = game->gathering.ticks_late + game->crafting.ticks_late,
                             .rolls = game->gathering.rolls,
                             .yields = game->gathering.yields,
                             .swings = game->swinging.swings,
                             .moves_refused = game->movement.moves_refused};
    for (size_t i = 0; i < game->resources.all.count; i++) {
        const Resource *resource = (const Resource *)game->resources.all.items[i];
        if (resource->entity.chunk) {
            counters.resources++;
            counters.resources_depleted += resource->respawn_tick != 0;
        }
    }
    return counters;
}

bool admin_next_flow(const Game *game, size_t *cursor, ItemFlow *flow) {
    return transaction_next_flow(game->transaction, cursor, flow);
}

const Content *admin_content(const Game *game) {
    return game->content;
}

// --- What every change checks. ---

static bool can_change(const Game *game, Error *error) {
    return !game->env.journal->failing ||
           error_set(error, "%s", refusal_of(REFUSAL_STORAGE).message);
}

static Character *character_to_change(const Game *game, uint32_t player_id, Error *error) {
    return can_change(game, error) ? require_character(game, player_id, error) : NULL;
}

// The number of something that the content in force has, or 0.
static uint32_t find_in_content(const Game *game, ContentTable table, const char *id,
                                Error *error) {
    uint32_t index = content_find(game->content, table, id);
    if (index != CONTENT_NONE) {
        return catalog_number(&game->env.catalog, table, index);
    }
    const char *near = content_nearest(game->content, table, id);
    if (near) {
        error_set(error, "There is no %s \"%s\". Did you mean \"%s\"?", content_noun(table), id,
                  near);
    } else {
        error_set(error, "There is no %s \"%s\".", content_noun(table), id);
    }
    return 0;
}

// The same, but it may also be something that content has lost.
static uint32_t find_anywhere(const Game *game, ContentTable table, const char *id, Error *error) {
    uint32_t number = catalog_find(&game->env.catalog, table, id);
    return number != 0 ? number : find_in_content(game, table, id, error);
}

// --- Items. ---

static bool check_quantity(uint32_t quantity, Error *error) {
    return (quantity > 0 && quantity <= QUANTITY_MAX) ||
           error_set(error, "The count must be from 1 to %d.", QUANTITY_MAX);
}

bool admin_give(Game *game, const ItemOrder *order, Error *error) {
    Character *character = character_to_change(game, order->player_id, error);
    uint32_t item = character ? find_in_content(game, CONTENT_ITEMS, order->item, error) : 0;
    if (item == 0 || !check_quantity(order->quantity, error)) {
        return false;
    }
    transaction_begin(game->transaction, order->actor);
    transaction_give(game->transaction, (Stack){item, order->quantity}, in_bag(character),
                     CAUSE_GIVE);
    RefusalReason reason = transaction_commit(game->transaction).reason;
    if (reason == REFUSAL_STACK_FULL) {
        return error_set(error,
                         "A stack of %s holds at most %u, and their bag has %" PRIu64 " already.",
                         order->item, catalog_stack_max(&game->env.catalog, item),
                         bag_count(&character->inventory.bag, item));
    }
    return !reason ||
           error_set(error, "Their bag has no room for %u %s.", order->quantity, order->item);
}

// Takes as many of `wanted` as are there, and leaves the rest in it.
static void take_up_to(Transaction *transaction, Stack *wanted, Location from) {
    uint64_t held = transaction_count(transaction, wanted->item, from);
    Stack taken = {wanted->item, (uint32_t)MIN_OF(held, wanted->quantity)};
    transaction_take(transaction, taken, from, CAUSE_TAKE);
    wanted->quantity -= taken.quantity;
}

static bool commit(Transaction *transaction, Error *error) {
    Refusal refusal = transaction_commit(transaction);
    return !refusal.reason || error_set(error, "%s", refusal.message);
}

bool admin_take(Game *game, const ItemOrder *order, Error *error) {
    Character *character = character_to_change(game, order->player_id, error);
    uint32_t item = character ? find_anywhere(game, CONTENT_ITEMS, order->item, error) : 0;
    if (item == 0 || !check_quantity(order->quantity, error)) {
        return false;
    }
    uint64_t owned = inventory_count(&character->inventory, item);
    if (owned < order->quantity) {
        return error_set(error,
                         "They have %" PRIu64 " %s in their bag, equipment and bank, not %u.",
                         owned, order->item, order->quantity);
    }
    Stack wanted = {item, order->quantity};
    transaction_begin(game->transaction, order->actor);
    take_up_to(game->transaction, &wanted, in_bag(character));
    for (uint32_t number = 1; number <= EQUIPMENT_SLOTS_MAX; number++) {
        take_up_to(game->transaction, &wanted, in_equipment(character, number));
    }
    take_up_to(game->transaction, &wanted, in_bank(character));
    assert(wanted.quantity == 0);
    return commit(game->transaction, error);
}

// --- Spaces. ---

static bool check_new_name(const Game *game, const char *id, Error *error) {
    const char *near = content_nearest(game->content, CONTENT_SPACES, id);
    if (near && edit_distance(near, id) <= 1) {
        return error_set(error, "There is no space \"%s\". Did you mean \"%s\"?", id, near);
    }
    size_t length =
        strspn(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:/");
    if (length == 0 || length > ID_LENGTH_MAX || id[length] != '\0') {
        return error_set(error, "The name of a new space is 1 to %d letters, digits and _-.:/",
                         ID_LENGTH_MAX);
    }
    size_t count = 0;
    for (uint32_t space = 1; catalog_entry(&game->env.catalog, CONTENT_SPACES, space); space++) {
        count += catalog_entry(&game->env.catalog, CONTENT_SPACES, space)->by_operator;
    }
    if (count >= OPERATOR_SPACES_MAX) {
        return error_set(error, "Operators have already made %d spaces, which is the limit.",
                         OPERATOR_SPACES_MAX);
    }
    return true;
}

// Finds the space that an operator means, or `*space` if they name none, and checks the position. A
// new name makes a new space, so call it only when nothing else can fail.
static bool resolve_space(Game *game, const char *id, Position position, uint32_t *space,
                          Error *error) {
    *space = id ? catalog_find(&game->env.catalog, CONTENT_SPACES, id) : *space;
    ContentBox bounds = catalog_space_bounds(&game->env.catalog, *space);
    if (!content_box_contains(bounds, position)) {
        double min[3];
        double max[3];
        position_to_metres(bounds.min, min);
        position_to_metres(bounds.max, max);
        return error_set(error,
                         "That place is out of bounds: the space runs from %.10g %.10g %.10g to "
                         "%.10g %.10g %.10g.",
                         min[0], min[1], min[2], max[0], max[1], max[2]);
    }
    if (!id || catalog_has_space(&game->env.catalog, *space)) {
        return true;
    }
    if (!check_new_name(game, id, error)) {
        return false;
    }
    *space = game_make_space(game, id);
    return true;
}

// --- The rest of a character. ---

bool admin_set_level(Game *game, uint32_t player_id, const char *skill, uint32_t level,
                     Error *error) {
    Character *character = character_to_change(game, player_id, error);
    uint32_t number = character ? find_in_content(game, CONTENT_SKILLS, skill, error) : 0;
    if (number == 0) {
        return false;
    }
    if (level < 1 || level > game->content->levels.count) {
        return error_set(error, "A level must be from 1 to %u.", game->content->levels.count);
    }
    transaction_begin(game->transaction, NULL);
    transaction_set_xp(game->transaction, character, number,
                       odds_xp_tenths_at(game->content, level));
    return commit(game->transaction, error);
}

bool admin_teleport(Game *game, uint32_t player_id, const char *space, Position position,
                    Error *error) {
    Character *character = character_to_change(game, player_id, error);
    if (!character) {
        return false;
    }
    // One who is offline may still be in a space that content has lost.
    uint32_t number = catalog_has_space(&game->env.catalog, character->space)
                          ? character->space
                          : catalog_first_space(&game->env.catalog);
    if (!resolve_space(game, space, position, &number, error)) {
        return false;
    }
    if (!movement_find_room(&game->movement, number, &position)) {
        return error_set(error, "Nobody can stand there: it is inside a solid, or has no floor.");
    }
    movement_jump(&game->movement, character, number, (Root){position, character->root.yaw},
                  "teleport");
    return true;
}

bool admin_grant_cosmetic(Game *game, uint32_t player_id, const char *cosmetic, Error *error) {
    Character *character = character_to_change(game, player_id, error);
    uint32_t number = character ? find_in_content(game, CONTENT_COSMETICS, cosmetic, error) : 0;
    if (number == 0) {
        return false;
    }
    cosmetics_set_granted(&game->env, character, number, true);
    return true;
}

bool admin_revoke_cosmetic(Game *game, uint32_t player_id, const char *cosmetic, Error *error) {
    Character *character = character_to_change(game, player_id, error);
    uint32_t number = character ? find_anywhere(game, CONTENT_COSMETICS, cosmetic, error) : 0;
    if (number == 0) {
        return false;
    }
    if (!cosmetics_is_granted(character, number)) {
        return error_set(error, "They were not granted %s.", cosmetic);
    }
    cosmetics_set_granted(&game->env, character, number, false);
    return true;
}

// Anyone can pick up a pile that has no owner, so those that must not change hands go with theirs.
static void remove_untradeable_piles(Game *game, const Character *character) {
    transaction_begin(game->transaction, NULL);
    for (size_t i = 0; i < game->ground.piles.count; i++) {
        Pile *pile = (Pile *)game->ground.piles.items[i];
        if (pile->dropped_by == character->player_id &&
            !catalog_is_tradeable(&game->env.catalog, pile->stack.item)) {
            transaction_take(game->transaction, pile->stack, in_pile(pile), CAUSE_EXPIRE);
        }
    }
    transaction_commit(game->transaction);
}

bool admin_erase(Game *game, uint32_t player_id, Error *error) {
    if (!can_change(game, error)) {
        return false;
    }
    Character *character = roster_find(&game->roster, player_id);
    if (character && character->online) {
        return error_set(error, "They are online.");
    }
    if (character) {
        remove_untradeable_piles(game, character);
        ground_disown(&game->ground, player_id);
        roster_erase(&game->roster, character);
    }
    return true;
}

// --- The world. ---

// The table that has the id, or else the nearest one to it.
static ContentTable table_to_spawn(const Content *content, const char *id) {
    static const ContentTable TABLES[] = {CONTENT_KINDS, CONTENT_STATIONS, CONTENT_STORES};
    ContentTable best = CONTENT_KINDS;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        if (content_find(content, TABLES[i], id) != CONTENT_NONE) {
            return TABLES[i];
        }
        const char *near = content_nearest(content, TABLES[i], id);
        if (near && edit_distance(near, id) < least) {
            least = edit_distance(near, id);
            best = TABLES[i];
        }
    }
    return best;
}

static bool can_spawn(const Game *game, ContentTable table, uint32_t kind, Error *error) {
    if (table == CONTENT_KINDS) {
        return resources_can_spawn(&game->resources, error);
    }
    bool burns =
        table == CONTENT_STATIONS && catalog_station(&game->env.catalog, kind)->burn_ticks_max > 0;
    return fixtures_can_spawn(&game->fixtures, burns) ||
           error_set(error, "No more of those can be spawned: the limit is %d.",
                     burns ? FIRES_MAX : SPAWNED_FIXTURES_MAX);
}

bool admin_spawn(Game *game, const char *kind, const char *space, Position position, uint32_t *id,
                 Error *error) {
    ContentTable table = table_to_spawn(game->content, kind);
    uint32_t number = can_change(game, error) ? find_in_content(game, table, kind, error) : 0;
    uint32_t space_number = catalog_first_space(&game->env.catalog);
    if (number == 0 || !can_spawn(game, table, number, error) ||
        !resolve_space(game, space, position, &space_number, error)) {
        return false;
    }
    *id = table == CONTENT_KINDS
              ? resources_spawn(&game->resources, number, space_number, position)
              : fixtures_spawn(&game->fixtures, table, number, space_number, position);
    return true;
}

bool admin_is_fixture_id(uint32_t id) {
    return id >= SPAWNED_FIXTURE_FIRST_ID;
}

bool admin_despawn(Game *game, uint32_t id, Error *error) {
    if (!can_change(game, error)) {
        return false;
    }
    Fixture *fixture = fixtures_find_spawned(&game->fixtures, id);
    if (!fixture) {
        return resources_despawn(&game->resources, id, error);
    }
    fixtures_despawn(&game->fixtures, fixture);
    crafting_review_all(&game->crafting);
    for (size_t i = 0; i < game->roster.online.count; i++) {
        shops_follow(&game->shops, game->roster.online.items[i]);
    }
    return true;
}

bool admin_reload(Game *game, Content *content, Error *error) {
    if (!can_change(game, error) || !game_adopt_content(game, content, error)) {
        content_destroy(content);
        return false;
    }
    return true;
}

Content *admin_take_old_content(Game *game) {
    Content *old = game->old_content;
    game->old_content = NULL;
    return old;
}

// --- Shared objects. ---

bool admin_next_object(const Game *game, size_t *cursor, ObjectReport *report) {
    if (*cursor >= game->objects.all.count) {
        return false;
    }
    const Object *object = (const Object *)game->objects.all.items[(*cursor)++];
    *report = (ObjectReport){object->entity.id,
                             object->def.kind,
                             catalog_id(&game->env.catalog, CONTENT_SPACES, object->entity.space),
                             object->transform.position,
                             object->def.origin != OBJECT_BY_CONTENT,
                             object->owner ? object->owner->player_id : 0,
                             object->state == OBJECT_HELD};
    return true;
}

bool admin_spawn_object(Game *game, const char *kind, const char *space, uint32_t near_id,
                        Position position, uint32_t *object_id, Error *error) {
    const Character *near = roster_find(&game->roster, near_id);
    ObjectDef def = {.home = {position, ROTATION_IDENTITY},
                     .return_s = CONTENT_OBJECT_RETURN_DEFAULT_S,
                     .origin = OBJECT_BY_OPERATOR};
    if (!text_copy(def.kind, sizeof def.kind, kind)) {
        def.kind[0] = '\0';
    }
    // With no space yet, this checks all but the bounds, before a new space might be made.
    if (!can_change(game, error) || !objects_can_spawn(&game->objects, &def, 0, error)) {
        return false;
    }
    def.space = near ? near->space : catalog_first_space(&game->env.catalog);
    if (!resolve_space(game, space, position, &def.space, error)) {
        return false;
    }
    *object_id = objects_spawn(&game->objects, &def, 0);
    return true;
}

static const Object *find_object(const Game *game, uint32_t object_id, Error *error) {
    const Object *object = objects_find(&game->objects, object_id);
    if (!object) {
        error_set(error, "There is no object %u.", object_id);
    }
    return object;
}

bool admin_despawn_object(Game *game, uint32_t object_id, Error *error) {
    const Object *object = can_change(game, error) ? find_object(game, object_id, error) : NULL;
    if (object && object->def.origin == OBJECT_BY_CONTENT) {
        return error_set(error, "Content places that object. Take it out there, and /Reload.");
    }
    if (object) {
        objects_remove(&game->objects, object_id);
    }
    return object != NULL;
}

bool admin_return_object(Game *game, uint32_t object_id, Error *error) {
    const Object *object = find_object(game, object_id, error);
    if (object) {
        objects_place(&game->objects, object_id, object->def.space, object->def.home);
    }
    return object != NULL;
}
