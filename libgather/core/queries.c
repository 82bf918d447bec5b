// The look-ups of gather/catalog.h and gather/world.h.
#include "libgather/core/state.h"

// --- The catalog. ---

const GatherGame *gather_game(const GatherClient *client) {
    return client->catalog.game ? &client->catalog.game->shown : NULL;
}

uint32_t gather_catalog_count(const GatherClient *client, GatherTable table) {
    const ClientCatalogTable *found = client_catalog_table(&client->catalog, table);
    return found && found->entries.count > 0 ? (uint32_t)found->entries.count - 1 : 0;
}

uint32_t gather_catalog_find(const GatherClient *client, GatherTable table, const char *id) {
    const ClientCatalogTable *found = client_catalog_table(&client->catalog, table);
    size_t number = 0;
    if (found && id) {
        map_get_text(&found->number_by_id, id, &number);
    }
    return (uint32_t)number;
}

const char *gather_catalog_id(const GatherClient *client, GatherTable table, uint32_t number) {
    const ClientCatalogEntry *entry = client_catalog_entry(&client->catalog, table, number);
    return entry ? entry->id : "";
}

const GatherSkill *gather_skill(const GatherClient *client, uint32_t skill) {
    return client_catalog_row(&client->catalog, GATHER_TABLE_SKILLS, skill);
}

const GatherSpace *gather_space(const GatherClient *client, uint32_t space) {
    return client_catalog_row(&client->catalog, GATHER_TABLE_SPACES, space);
}

const GatherItem *gather_item(const GatherClient *client, uint32_t item) {
    return client_catalog_row(&client->catalog, GATHER_TABLE_ITEMS, item);
}

const GatherKind *gather_kind(const GatherClient *client, uint32_t kind) {
    return client_catalog_row(&client->catalog, GATHER_TABLE_KINDS, kind);
}

const GatherCosmetic *gather_cosmetic(const GatherClient *client, uint32_t cosmetic) {
    return client_catalog_row(&client->catalog, GATHER_TABLE_COSMETICS, cosmetic);
}

// --- Players. ---

static const GatherPlayer *shown_of(const ClientPlayer *player) {
    return player ? &player->shown : NULL;
}

const GatherPlayer *gather_self(const GatherClient *client) {
    return shown_of(client->players.self);
}

uint32_t gather_player_count(const GatherClient *client) {
    return table_count(&client->players.others);
}

const GatherPlayer *gather_player_at(const GatherClient *client, uint32_t index) {
    return shown_of(table_at(&client->players.others, index));
}

const GatherPlayer *gather_player(const GatherClient *client, uint32_t id) {
    return shown_of(client_players_find(&client->players, id));
}

// --- Entities, the bag and the bank. ---

uint32_t gather_resource_count(const GatherClient *client) {
    return table_count(&client->world.entities[CLIENT_RESOURCES]);
}

const GatherResource *gather_resource_at(const GatherClient *client, uint32_t index) {
    return table_at(&client->world.entities[CLIENT_RESOURCES], index);
}

const GatherResource *gather_resource(const GatherClient *client, uint32_t id) {
    return table_find(&client->world.entities[CLIENT_RESOURCES], id);
}

uint32_t gather_ground_item_count(const GatherClient *client) {
    return table_count(&client->world.entities[CLIENT_GROUND_ITEMS]);
}

const GatherGroundItem *gather_ground_item_at(const GatherClient *client, uint32_t index) {
    return table_at(&client->world.entities[CLIENT_GROUND_ITEMS], index);
}

const GatherGroundItem *gather_ground_item(const GatherClient *client, uint32_t id) {
    return table_find(&client->world.entities[CLIENT_GROUND_ITEMS], id);
}

uint32_t gather_fixture_count(const GatherClient *client) {
    return table_count(&client->world.entities[CLIENT_FIXTURES]);
}

const GatherFixture *gather_fixture_at(const GatherClient *client, uint32_t index) {
    return table_at(&client->world.entities[CLIENT_FIXTURES], index);
}

const GatherFixture *gather_fixture(const GatherClient *client, uint32_t id) {
    return table_find(&client->world.entities[CLIENT_FIXTURES], id);
}

const GatherStack *gather_bag(const GatherClient *client, uint32_t *count) {
    const GatherGame *game = gather_game(client);
    *count = MAX_OF(game ? game->bag_size : 0, client->world.bag_extent);
    return client->world.bag;
}

const GatherStack *gather_bank(const GatherClient *client, uint32_t *count) {
    *count = (uint32_t)client->world.bank.count;
    return client->world.bank.items;
}

const GatherTrade *gather_trade(const GatherClient *client) {
    return client->world.trade.size != 0 ? &client->world.trade : NULL;
}
