#include "protocol/message.h"

#include <assert.h>
#include <string.h>

// The name of a field is the one that it has in the JSON of `gatherbot repl`.

// --- Parts that several messages have. ---

static void appearance(FieldVisitor *visitor, Appearance *value) {
    field_text(visitor, "avatar", &value->avatar, AVATAR_LENGTH_MAX);
    field_millimetres(visitor, "height", &value->height_mm);
    field_bool(visitor, "leftHanded", &value->left_handed);
}

static void equipped_item(FieldVisitor *visitor, void *element) {
    EquippedItem *value = element;
    field_bounded(visitor, "slot", &value->slot, 0, EQUIPMENT_SLOTS_MAX);
    field_catalog(visitor, "itemId", &value->item, GATHER_TABLE_ITEMS);
    field_quantity(visitor, "quantity", &value->quantity);
}

static void equipment(FieldVisitor *visitor, Equipment *value) {
    field_list(visitor, "equipment", &value->count, EQUIPMENT_SLOTS_MAX, value->items,
               sizeof *value->items, equipped_item);
}

static void cosmetic(FieldVisitor *visitor, void *element) {
    field_catalog(visitor, NULL, element, GATHER_TABLE_COSMETICS);
}

static void cosmetics(FieldVisitor *visitor, CosmeticList *value) {
    field_list(visitor, "cosmeticIds", &value->count, COSMETICS_WORN_MAX, value->cosmetics,
               sizeof *value->cosmetics, cosmetic);
}

static void keys(FieldVisitor *visitor, DatagramKeys *value) {
    for (int path = 0; path < PATH_COUNT; path++) {
        field_bytes(visitor, "toServer", value->to_server[path], CIPHER_KEY_SIZE);
        field_bytes(visitor, "toClient", value->to_client[path], CIPHER_KEY_SIZE);
    }
}

// --- The connection. ---

static void login(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "name", &message->login.name, NAME_LENGTH_MAX);
    field_text(visitor, "password", &message->login.password, PASSWORD_LENGTH_MAX);
    field_text(visitor, "invite", &message->login.invite, PASSWORD_LENGTH_MAX);
    field_varint(visitor, "features", &message->login.features);
    appearance(visitor, &message->login.appearance);
}

static void welcome(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->welcome.player_id);
    field_u16(visitor, "slot", &message->welcome.slot);
    field_text(visitor, "name", &message->welcome.name, NAME_LENGTH_MAX);
    field_text(visitor, "serverName", &message->welcome.server_name, TITLE_LENGTH_MAX);
    field_varint(visitor, "features", &message->welcome.features);
    field_u64(visitor, "timeUs", &message->welcome.time_us);
    keys(visitor, &message->welcome.keys);
    if (field_has_more(visitor, message->welcome.world && message->welcome.world[0])) {
        field_text(visitor, "world", &message->welcome.world, WORLD_NAME_LENGTH_MAX);
    }
}

static void transfer(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "world", &message->transfer.world, WORLD_NAME_LENGTH_MAX);
    field_text(visitor, "address", &message->transfer.address, WORLD_ADDRESS_LENGTH_MAX);
    field_bytes(visitor, "key", message->transfer.key, WORLD_KEY_SIZE);
}

static void travel_with(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->travel_with.player_id);
}

static void disconnected(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "reason", &message->disconnected.reason, WORD_LENGTH_MAX);
    field_text(visitor, "message", &message->disconnected.message, SENTENCE_LENGTH_MAX);
}

static void server_settings(FieldVisitor *visitor, Message *message) {
    field_bool(visitor, "bUseLegacyHandPose", &message->server_settings.use_legacy_hand_pose);
    field_varint(visitor, "tickMs", &message->server_settings.tick_ms);
    field_f32(visitor, "viewRange", &message->server_settings.view_range_m);
    field_f32(visitor, "speedMax", &message->server_settings.speed_max_m_per_s);
    field_f32(visitor, "hopMax", &message->server_settings.hop_max_m);
}

static void notice(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "topic", &message->notice.topic, WORD_LENGTH_MAX);
    field_text(visitor, "text", &message->notice.text, SENTENCE_LENGTH_MAX);
}

static void voice_state(FieldVisitor *visitor, Message *message) {
    field_bool(visitor, "muted", &message->voice_state.muted);
    field_bool(visitor, "onStage", &message->voice_state.on_stage);
    field_text(visitor, "party", &message->voice_state.party, WORD_LENGTH_MAX);
}

static void clock_ping(FieldVisitor *visitor, Message *message) {
    field_u64(visitor, "clientTimeUs", &message->clock_ping.client_time_us);
}

static void clock_pong(FieldVisitor *visitor, Message *message) {
    field_u64(visitor, "clientTimeUs", &message->clock_pong.client_time_us);
    field_u64(visitor, "timeUs", &message->clock_pong.time_us);
}

static void lane_probe(FieldVisitor *visitor, Message *message) {
    field_u64(visitor, "token", &message->lane_probe.token);
}

static void lane_echo(FieldVisitor *visitor, Message *message) {
    field_u64(visitor, "token", &message->lane_echo.token);
}

static void move(FieldVisitor *visitor, Message *message) {
    field_u16(visitor, "sequence", &message->move.sequence);
    field_u16(visitor, "placement", &message->move.placement);
    field_root(visitor, &message->move.root);
}

static void move_ack(FieldVisitor *visitor, Message *message) {
    field_u16(visitor, "sequence", &message->move_ack.sequence);
}

static void placed(FieldVisitor *visitor, Message *message) {
    field_u16(visitor, "placement", &message->placed.placement);
    field_text(visitor, "cause", &message->placed.cause, WORD_LENGTH_MAX);
    field_catalog(visitor, "space", &message->placed.space, GATHER_TABLE_SPACES);
    field_root(visitor, &message->placed.root);
}

static void request_refused(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "request", &message->request_refused.request, WORD_LENGTH_MAX);
    field_text(visitor, "reason", &message->request_refused.reason, WORD_LENGTH_MAX);
    field_text(visitor, "message", &message->request_refused.message, SENTENCE_LENGTH_MAX);
}

static void call(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "name", &message->call.name, ID_LENGTH_MAX);
    field_json(visitor, "args", &message->call.args, JSON_LENGTH_MAX);
}

static void call_result(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "name", &message->call_result.name, ID_LENGTH_MAX);
    field_json(visitor, "result", &message->call_result.result, JSON_LENGTH_MAX);
}

static void request_done(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "request", &message->request_done.request, WORD_LENGTH_MAX);
}

// --- Requests. ---

static void resource_gather(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "resourceId", &message->resource_gather.resource_id);
}

static void equip_item(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "itemId", &message->equip_item.item, GATHER_TABLE_ITEMS);
}

static void unequip_item(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "slot", &message->unequip_item.slot, GATHER_TABLE_SLOTS);
}

static void drop_item(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "itemId", &message->drop_item.item, GATHER_TABLE_ITEMS);
    field_quantity(visitor, "quantity", &message->drop_item.quantity);
}

static void pick_up_item(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "groundItemId", &message->pick_up_item.ground_item_id);
}

static void bank_deposit(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "itemId", &message->bank_deposit.item, GATHER_TABLE_ITEMS);
    field_quantity(visitor, "quantity", &message->bank_deposit.quantity);
}

static void bank_withdraw(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "itemId", &message->bank_withdraw.item, GATHER_TABLE_ITEMS);
    field_quantity(visitor, "quantity", &message->bank_withdraw.quantity);
}

static void use_door(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "fixtureId", &message->use_door.fixture_id);
}

static void chat(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "text", &message->chat.text, CHAT_LENGTH_MAX);
}

static void equip_cosmetic(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "cosmeticId", &message->equip_cosmetic.cosmetic, GATHER_TABLE_COSMETICS);
}

static void toggle_cosmetic(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "cosmeticId", &message->toggle_cosmetic.cosmetic,
                  GATHER_TABLE_COSMETICS);
}

static void detach_cosmetic(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "cosmeticId", &message->detach_cosmetic.cosmetic,
                  GATHER_TABLE_COSMETICS);
}

static void detach_all_cosmetics(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "slot", &message->detach_all_cosmetics.slot, WORD_LENGTH_MAX);
}

static void set_cosmetics(FieldVisitor *visitor, Message *message) {
    cosmetics(visitor, &message->set_cosmetics.cosmetics);
}

static void set_appearance(FieldVisitor *visitor, Message *message) {
    appearance(visitor, &message->set_appearance.appearance);
}

// --- The catalog. ---

static void slot_defined(FieldVisitor *visitor, Message *message) {
    field_bounded(visitor, "slot", &message->slot_defined.slot, 1, CATALOG_NUMBER_MAX);
    field_text(visitor, "id", &message->slot_defined.id, ID_LENGTH_MAX);
}

static void skill_defined(FieldVisitor *visitor, Message *message) {
    field_bounded(visitor, "skill", &message->skill_defined.skill, 1, CATALOG_NUMBER_MAX);
    field_text(visitor, "id", &message->skill_defined.id, ID_LENGTH_MAX);
}

static void space_defined(FieldVisitor *visitor, Message *message) {
    field_bounded(visitor, "space", &message->space_defined.space, 1, CATALOG_NUMBER_MAX);
    field_text(visitor, "id", &message->space_defined.id, ID_LENGTH_MAX);
    field_text(visitor, "name", &message->space_defined.name, TITLE_LENGTH_MAX);
    field_position(visitor, "min", &message->space_defined.min);
    field_position(visitor, "max", &message->space_defined.max);
    field_text(visitor, "collisionMesh", &message->space_defined.collision_mesh, PATH_LENGTH_MAX);
    field_text(visitor, "scene", &message->space_defined.scene, PATH_LENGTH_MAX);
}

static void item_defined(FieldVisitor *visitor, Message *message) {
    field_bounded(visitor, "item", &message->item_defined.item, 1, CATALOG_NUMBER_MAX);
    field_text(visitor, "id", &message->item_defined.id, ID_LENGTH_MAX);
    field_text(visitor, "name", &message->item_defined.name, TITLE_LENGTH_MAX);
    field_text(visitor, "type", &message->item_defined.type, ID_LENGTH_MAX);
    field_text(visitor, "weaponType", &message->item_defined.weapon_type, ID_LENGTH_MAX);
    field_text(visitor, "toolCategory", &message->item_defined.tool_category, ID_LENGTH_MAX);
    field_catalog(visitor, "slot", &message->item_defined.slot, GATHER_TABLE_SLOTS);
    field_bool(visitor, "twoHanded", &message->item_defined.two_handed);
    field_varint(visitor, "stackMax", &message->item_defined.stack_max);
    field_text(visitor, "model", &message->item_defined.model, PATH_LENGTH_MAX);
    field_text(visitor, "equippedModel", &message->item_defined.equipped_model, PATH_LENGTH_MAX);
    field_text(visitor, "icon", &message->item_defined.icon, PATH_LENGTH_MAX);
    field_varint(visitor, "value", &message->item_defined.value);
    field_bool(visitor, "tradeable", &message->item_defined.tradeable);
    field_text(visitor, "fields", &message->item_defined.fields, FIELDS_LENGTH_MAX);
    field_bool(visitor, "gathered", &message->item_defined.gathered);
}

static void kind_defined(FieldVisitor *visitor, Message *message) {
    field_bounded(visitor, "kind", &message->kind_defined.kind, 1, CATALOG_NUMBER_MAX);
    field_text(visitor, "id", &message->kind_defined.id, ID_LENGTH_MAX);
    field_text(visitor, "name", &message->kind_defined.name, TITLE_LENGTH_MAX);
    field_text(visitor, "type", &message->kind_defined.type, ID_LENGTH_MAX);
    field_catalog(visitor, "skill", &message->kind_defined.skill, GATHER_TABLE_SKILLS);
    field_varint(visitor, "level", &message->kind_defined.level);
    field_text(visitor, "tool", &message->kind_defined.tool, ID_LENGTH_MAX);
    field_bool(visitor, "acceptsSwings", &message->kind_defined.accepts_swings);
    field_text(visitor, "model", &message->kind_defined.model, PATH_LENGTH_MAX);
    field_text(visitor, "depletedModel", &message->kind_defined.depleted_model, PATH_LENGTH_MAX);
    field_f32(visitor, "scale", &message->kind_defined.scale);
    field_f32(visitor, "depletedScale", &message->kind_defined.depleted_scale);
    field_text(visitor, "fields", &message->kind_defined.fields, FIELDS_LENGTH_MAX);
}

static void cosmetic_defined(FieldVisitor *visitor, Message *message) {
    field_bounded(visitor, "cosmetic", &message->cosmetic_defined.cosmetic, 1, CATALOG_NUMBER_MAX);
    field_text(visitor, "id", &message->cosmetic_defined.id, ID_LENGTH_MAX);
    field_text(visitor, "name", &message->cosmetic_defined.name, TITLE_LENGTH_MAX);
    field_text(visitor, "slot", &message->cosmetic_defined.slot, WORD_LENGTH_MAX);
    field_text(visitor, "model", &message->cosmetic_defined.model, PATH_LENGTH_MAX);
    field_bool(visitor, "freeForAll", &message->cosmetic_defined.free_for_all);
}

static void level_xp(FieldVisitor *visitor, void *element) {
    field_tenths(visitor, NULL, element);
}

static void cosmetic_slot(FieldVisitor *visitor, void *element) {
    field_text(visitor, NULL, element, WORD_LENGTH_MAX);
}

static void game_defined(FieldVisitor *visitor, Message *message) {
    GameDefinedMessage *game = &message->game_defined;
    field_bounded(visitor, "bagSize", &game->bag_size, 1, BAG_SIZE_MAX);
    field_list(visitor, "levels", &game->level_count, LEVELS_MAX, game->level_xp_tenths,
               sizeof *game->level_xp_tenths, level_xp);
    field_list(visitor, "cosmeticSlots", &game->cosmetic_slot_count, COSMETIC_SLOTS_MAX,
               game->cosmetic_slots, sizeof *game->cosmetic_slots, cosmetic_slot);
}

// --- Players. ---

static void player_entered(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->player_entered.player_id);
    field_u16(visitor, "slot", &message->player_entered.slot);
    field_u8(visitor, "generation", &message->player_entered.generation);
    field_text(visitor, "name", &message->player_entered.name, NAME_LENGTH_MAX);
    field_root(visitor, &message->player_entered.root);
    appearance(visitor, &message->player_entered.appearance);
}

static void player_left(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->player_left.player_id);
}

static void player_teleported(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->player_teleported.player_id);
    field_u8(visitor, "generation", &message->player_teleported.generation);
    field_root(visitor, &message->player_teleported.root);
}

static void player_updated(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->player_updated.player_id);
    field_text(visitor, "name", &message->player_updated.name, NAME_LENGTH_MAX);
    appearance(visitor, &message->player_updated.appearance);
}

static void equipment_updated(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->equipment_updated.player_id);
    equipment(visitor, &message->equipment_updated.equipment);
}

static void cosmetics_updated(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->cosmetics_updated.player_id);
    cosmetics(visitor, &message->cosmetics_updated.cosmetics);
}

static void gathering_tool_show(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->gathering_tool_show.player_id);
    field_catalog(visitor, "itemId", &message->gathering_tool_show.item, GATHER_TABLE_ITEMS);
    field_catalog(visitor, "slot", &message->gathering_tool_show.slot, GATHER_TABLE_SLOTS);
    field_varint(visitor, "resourceId", &message->gathering_tool_show.resource_id);
}

static void gathering_tool_hide(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->gathering_tool_hide.player_id);
    field_catalog(visitor, "slot", &message->gathering_tool_hide.slot, GATHER_TABLE_SLOTS);
}

static void chat_heard(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->chat_heard.player_id);
    field_text(visitor, "text", &message->chat_heard.text, SENTENCE_LENGTH_MAX);
}

static void level_gained(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->level_gained.player_id);
    field_catalog(visitor, "skill", &message->level_gained.skill, GATHER_TABLE_SKILLS);
    field_varint(visitor, "level", &message->level_gained.level);
}

// --- Entities. ---

static void resource_entered(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "resourceId", &message->resource_entered.resource_id);
    field_catalog(visitor, "kind", &message->resource_entered.kind, GATHER_TABLE_KINDS);
    field_position(visitor, "position", &message->resource_entered.position);
    field_bool(visitor, "depleted", &message->resource_entered.depleted);
}

static void resource_moved(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "resourceId", &message->resource_moved.resource_id);
    field_position(visitor, "position", &message->resource_moved.position);
}

static void resource_left(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "resourceId", &message->resource_left.resource_id);
}

static void resource_depleted(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "resourceId", &message->resource_depleted.resource_id);
}

static void resource_respawned(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "resourceId", &message->resource_respawned.resource_id);
}

static void ground_item_entered(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "groundItemId", &message->ground_item_entered.ground_item_id);
    field_catalog(visitor, "itemId", &message->ground_item_entered.item, GATHER_TABLE_ITEMS);
    field_quantity(visitor, "quantity", &message->ground_item_entered.quantity);
    field_position(visitor, "position", &message->ground_item_entered.position);
}

static void ground_item_left(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "groundItemId", &message->ground_item_left.ground_item_id);
}

static void fixture_entered(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "fixtureId", &message->fixture_entered.fixture_id);
    field_text(visitor, "type", &message->fixture_entered.type, WORD_LENGTH_MAX);
    field_text(visitor, "name", &message->fixture_entered.name, TITLE_LENGTH_MAX);
    field_position(visitor, "position", &message->fixture_entered.position);
    field_catalog(visitor, "leadsTo", &message->fixture_entered.leads_to, GATHER_TABLE_SPACES);
}

static void fixture_left(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "fixtureId", &message->fixture_left.fixture_id);
}

// --- The player's own. ---

static void bag_updated(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "index", &message->bag_updated.index);
    field_catalog(visitor, "itemId", &message->bag_updated.item, GATHER_TABLE_ITEMS);
    field_quantity(visitor, "quantity", &message->bag_updated.quantity);
}

static void bank_updated(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "itemId", &message->bank_updated.item, GATHER_TABLE_ITEMS);
    field_quantity(visitor, "quantity", &message->bank_updated.quantity);
}

static void skill_updated(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "skill", &message->skill_updated.skill, GATHER_TABLE_SKILLS);
    field_varint(visitor, "level", &message->skill_updated.level);
    field_tenths(visitor, "xp", &message->skill_updated.xp_tenths);
}

static void cosmetic_owned(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "cosmeticId", &message->cosmetic_owned.cosmetic, GATHER_TABLE_COSMETICS);
    field_bool(visitor, "owned", &message->cosmetic_owned.owned);
}

static void gathering_started(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "resourceId", &message->gathering_started.resource_id);
}

static void gathering_stopped(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "reason", &message->gathering_stopped.reason, WORD_LENGTH_MAX);
}

static void item_gained(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "itemId", &message->item_gained.item, GATHER_TABLE_ITEMS);
    field_quantity(visitor, "quantity", &message->item_gained.quantity);
}

static void xp_gained(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "skill", &message->xp_gained.skill, GATHER_TABLE_SKILLS);
    field_tenths(visitor, "xp", &message->xp_gained.xp_tenths);
}

static void swing_landed(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "resourceId", &message->swing_landed.resource_id);
}

// --- Crafting and shops. ---

static void amount(FieldVisitor *visitor, void *element) {
    GatherAmount *value = element;
    field_catalog(visitor, "itemId", &value->item, GATHER_TABLE_ITEMS);
    field_quantity(visitor, "quantity", &value->quantity);
}

static void amounts(FieldVisitor *visitor, const char *name, GatherAmounts *value) {
    field_list(visitor, name, &value->count, RECIPE_LIST_MAX, value->at, sizeof *value->at, amount);
}

static void station(FieldVisitor *visitor, void *element) {
    field_catalog(visitor, NULL, element, GATHER_TABLE_STATIONS);
}

static void station_defined(FieldVisitor *visitor, Message *message) {
    StationDefinedMessage *fields = &message->station_defined;
    field_bounded(visitor, "station", &fields->station, 1, CATALOG_NUMBER_MAX);
    field_text(visitor, "id", &fields->id, WORD_LENGTH_MAX);
    field_text(visitor, "name", &fields->name, TITLE_LENGTH_MAX);
    field_text(visitor, "description", &fields->description, SENTENCE_LENGTH_MAX);
    field_text(visitor, "model", &fields->model, PATH_LENGTH_MAX);
    field_f32(visitor, "scale", &fields->scale);
    field_f32(visitor, "yOffset", &fields->y_offset_m);
}

static void recipe_defined(FieldVisitor *visitor, Message *message) {
    RecipeDefinedMessage *fields = &message->recipe_defined;
    field_bounded(visitor, "recipe", &fields->recipe, 1, CATALOG_NUMBER_MAX);
    field_text(visitor, "id", &fields->id, ID_LENGTH_MAX);
    field_text(visitor, "name", &fields->name, TITLE_LENGTH_MAX);
    field_text(visitor, "category", &fields->category, ID_LENGTH_MAX);
    field_bool(visitor, "available", &fields->available);
    field_catalog(visitor, "skill", &fields->skill, GATHER_TABLE_SKILLS);
    field_varint(visitor, "level", &fields->level);
    field_tenths(visitor, "xp", &fields->xp_tenths);
    field_varint(visitor, "ticks", &fields->ticks);
    amounts(visitor, "inputs", &fields->inputs);
    amounts(visitor, "substitutes", &fields->substitutes);
    amounts(visitor, "tools", &fields->tools);
    amounts(visitor, "consumables", &fields->consumables);
    amounts(visitor, "outputs", &fields->outputs);
    field_catalog(visitor, "builds", &fields->builds, GATHER_TABLE_STATIONS);
    field_list(visitor, "stations", &fields->station_count, RECIPE_LIST_MAX, fields->stations,
               sizeof *fields->stations, station);
}

static void craft(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "recipeId", &message->craft.recipe, GATHER_TABLE_RECIPES);
    field_quantity(visitor, "count", &message->craft.count);
}

static void crafting_started(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "recipeId", &message->crafting_started.recipe, GATHER_TABLE_RECIPES);
    field_varint(visitor, "count", &message->crafting_started.count);
    field_varint(visitor, "fixtureId", &message->crafting_started.fixture_id);
}

static void crafting_stopped(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "reason", &message->crafting_stopped.reason, WORD_LENGTH_MAX);
}

static void crafting_failed(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "recipeId", &message->crafting_failed.recipe, GATHER_TABLE_RECIPES);
}

static void shop_order(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "fixtureId", &message->shop_order.fixture_id);
    field_catalog(visitor, "itemId", &message->shop_order.item, GATHER_TABLE_ITEMS);
    field_quantity(visitor, "quantity", &message->shop_order.quantity);
}

static void shop_open(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "fixtureId", &message->shop_open.fixture_id);
}

static void shop_opened(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "fixtureId", &message->shop_opened.fixture_id);
    field_catalog(visitor, "currency", &message->shop_opened.currency, GATHER_TABLE_ITEMS);
    field_varint(visitor, "buybackMillionths", &message->shop_opened.buyback_millionths);
}

static void shop_stock(FieldVisitor *visitor, Message *message) {
    field_catalog(visitor, "itemId", &message->shop_stock.item, GATHER_TABLE_ITEMS);
    field_varint(visitor, "price", &message->shop_stock.price);
    field_bool(visitor, "limited", &message->shop_stock.limited);
    field_varint(visitor, "stock", &message->shop_stock.stock);
}

static void shop_closed(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "reason", &message->shop_closed.reason, WORD_LENGTH_MAX);
}

// --- Trade. ---

static void offered_item(FieldVisitor *visitor, void *element) {
    OfferedItem *value = element;
    field_catalog(visitor, "itemId", &value->item, GATHER_TABLE_ITEMS);
    field_quantity(visitor, "quantity", &value->quantity);
}

static void offer(FieldVisitor *visitor, const char *name, TradeOffer *value) {
    field_list(visitor, name, &value->count, TRADE_OFFER_MAX, value->items, sizeof *value->items,
               offered_item);
}

static void trade_request(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->trade_request.player_id);
}

static void trade_offer(FieldVisitor *visitor, Message *message) {
    offer(visitor, "items", &message->trade_offer);
}

static void trade_accept(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "revision", &message->trade_accept.revision);
}

static void trade_requested(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->trade_requested.player_id);
}

static void trade_opened(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->trade_opened.player_id);
    field_varint(visitor, "revision", &message->trade_opened.revision);
}

static void trade_updated(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "revision", &message->trade_updated.revision);
    offer(visitor, "mine", &message->trade_updated.mine);
    offer(visitor, "theirs", &message->trade_updated.theirs);
}

static void trade_accepted(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->trade_accepted.player_id);
    field_varint(visitor, "revision", &message->trade_accepted.revision);
}

static void trade_closed(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "reason", &message->trade_closed.reason, WORD_LENGTH_MAX);
    field_varint(visitor, "playerId", &message->trade_closed.player_id);
}

// --- Shared objects. ---

static void object(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "objectId", &message->object.object_id);
}

static void object_offer(FieldVisitor *visitor, Message *message) {
    object(visitor, message);
    field_varint(visitor, "playerId", &message->object.player_id);
}

static void grip(FieldVisitor *visitor, const char **hand, ObjectTransform *value) {
    field_text(visitor, "hand", hand, WORD_LENGTH_MAX);
    field_position(visitor, "gripPosition", &value->position);
    field_rotation(visitor, "gripRotation", &value->rotation);
}

static void grab_object(FieldVisitor *visitor, Message *message) {
    object(visitor, message);
    grip(visitor, &message->grab_object.hand, &message->grab_object.grip);
}

// This and the next two each begin with the one before, as their structs do.
static void object_moved(FieldVisitor *visitor, Message *message) {
    object(visitor, message);
    field_varint(visitor, "timeMs", &message->object_moved.time_ms);
    field_position(visitor, "position", &message->object_moved.transform.position);
    field_rotation(visitor, "rotation", &message->object_moved.transform.rotation);
}

static void object_owned(FieldVisitor *visitor, Message *message) {
    object_moved(visitor, message);
    field_varint(visitor, "playerId", &message->object_owned.player_id);
    grip(visitor, &message->object_owned.hand, &message->object_owned.grip);
}

static void object_entered(FieldVisitor *visitor, Message *message) {
    object_owned(visitor, message);
    field_text(visitor, "kind", &message->object_entered.kind, ID_LENGTH_MAX);
    field_bool(visitor, "canBeSnatched", &message->object_entered.can_be_snatched);
}

// --- Between players. ---

static void game_message(FieldVisitor *visitor, Message *message) {
    field_text(visitor, "topic", &message->game_message.topic, ID_LENGTH_MAX);
    field_json(visitor, "data", &message->game_message.data, JSON_LENGTH_MAX);
    field_text(visitor, "to", &message->game_message.to, WORD_LENGTH_MAX);
    field_bool(visitor, "reliable", &message->game_message.is_reliable);
}

static void game_message_heard(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->game_message_heard.player_id);
    field_text(visitor, "topic", &message->game_message_heard.topic, ID_LENGTH_MAX);
    field_json(visitor, "data", &message->game_message_heard.data, JSON_LENGTH_MAX);
}

static void block(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->block.player_id);
}

static void block_updated(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->block_updated.player_id);
    field_text(visitor, "name", &message->block_updated.name, NAME_LENGTH_MAX);
    field_bool(visitor, "blocked", &message->block_updated.is_blocked);
}

static void report(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "playerId", &message->report.player_id);
    field_text(visitor, "reason", &message->report.reason, CHAT_LENGTH_MAX);
}

static void report_filed(FieldVisitor *visitor, Message *message) {
    field_varint(visitor, "reportId", &message->report_filed.report_id);
    field_varint(visitor, "playerId", &message->report_filed.player_id);
}

// --- The table. ---

typedef struct {
    const char *name;
    MessageSender sender;
    void (*list_fields)(FieldVisitor *visitor, Message *message); // NULL where there are none
} MessageSpec;

static const MessageSpec MESSAGES[] = {
    [MESSAGE_LOGIN] = {"login", FROM_CLIENT, login},
    [MESSAGE_WELCOME] = {"welcome", FROM_SERVER, welcome},
    [MESSAGE_TRANSFER] = {"transfer", FROM_SERVER, transfer},
    [MESSAGE_TRAVEL_WITH] = {"travelWith", FROM_CLIENT, travel_with},
    [MESSAGE_DISCONNECTED] = {"disconnected", FROM_SERVER, disconnected},
    [MESSAGE_SERVER_SETTINGS] = {"serverSettings", FROM_SERVER, server_settings},
    [MESSAGE_SYNCED] = {"synced", FROM_SERVER, NULL},
    [MESSAGE_NOTICE] = {"notice", FROM_SERVER, notice},
    [MESSAGE_VOICE_STATE] = {"voiceState", FROM_SERVER, voice_state},
    [MESSAGE_CLOCK_PING] = {"clockPing", FROM_CLIENT, clock_ping},
    [MESSAGE_CLOCK_PONG] = {"clockPong", FROM_SERVER, clock_pong},
    [MESSAGE_LANE_PROBE] = {"laneProbe", FROM_CLIENT, lane_probe},
    [MESSAGE_LANE_ECHO] = {"laneEcho", FROM_SERVER, lane_echo},
    [MESSAGE_MOVE] = {"move", FROM_CLIENT, move},
    [MESSAGE_MOVE_ACK] = {"moveAck", FROM_SERVER, move_ack},
    [MESSAGE_PLACED] = {"placed", FROM_SERVER, placed},
    [MESSAGE_REQUEST_REFUSED] = {"requestRefused", FROM_SERVER, request_refused},
    [MESSAGE_REQUEST_DONE] = {"requestDone", FROM_SERVER, request_done},

    [MESSAGE_RESOURCE_GATHER] = {"resourceGather", FROM_CLIENT, resource_gather},
    [MESSAGE_STOP_GATHERING] = {"stopGathering", FROM_CLIENT, NULL},
    [MESSAGE_EQUIP_ITEM] = {"equipItem", FROM_CLIENT, equip_item},
    [MESSAGE_UNEQUIP_ITEM] = {"unequipItem", FROM_CLIENT, unequip_item},
    [MESSAGE_DROP_ITEM] = {"dropItem", FROM_CLIENT, drop_item},
    [MESSAGE_PICK_UP_ITEM] = {"pickUpItem", FROM_CLIENT, pick_up_item},
    [MESSAGE_BANK_DEPOSIT] = {"bankDeposit", FROM_CLIENT, bank_deposit},
    [MESSAGE_BANK_DEPOSIT_ALL] = {"bankDepositAll", FROM_CLIENT, NULL},
    [MESSAGE_BANK_WITHDRAW] = {"bankWithdraw", FROM_CLIENT, bank_withdraw},
    [MESSAGE_USE_DOOR] = {"useDoor", FROM_CLIENT, use_door},
    [MESSAGE_CHAT] = {"chat", FROM_CLIENT, chat},
    [MESSAGE_EQUIP_COSMETIC] = {"equipCosmetic", FROM_CLIENT, equip_cosmetic},
    [MESSAGE_TOGGLE_COSMETIC] = {"toggleCosmetic", FROM_CLIENT, toggle_cosmetic},
    [MESSAGE_DETACH_COSMETIC] = {"detachCosmetic", FROM_CLIENT, detach_cosmetic},
    [MESSAGE_DETACH_ALL_COSMETICS] = {"detachAllCosmetics", FROM_CLIENT, detach_all_cosmetics},
    [MESSAGE_SET_COSMETICS] = {"setCosmetics", FROM_CLIENT, set_cosmetics},
    [MESSAGE_SET_APPEARANCE] = {"setAppearance", FROM_CLIENT, set_appearance},

    [MESSAGE_SLOT_DEFINED] = {"slotDefined", FROM_SERVER, slot_defined},
    [MESSAGE_SKILL_DEFINED] = {"skillDefined", FROM_SERVER, skill_defined},
    [MESSAGE_SPACE_DEFINED] = {"spaceDefined", FROM_SERVER, space_defined},
    [MESSAGE_ITEM_DEFINED] = {"itemDefined", FROM_SERVER, item_defined},
    [MESSAGE_KIND_DEFINED] = {"kindDefined", FROM_SERVER, kind_defined},
    [MESSAGE_COSMETIC_DEFINED] = {"cosmeticDefined", FROM_SERVER, cosmetic_defined},
    [MESSAGE_GAME_DEFINED] = {"gameDefined", FROM_SERVER, game_defined},

    [MESSAGE_PLAYER_ENTERED] = {"playerEntered", FROM_SERVER, player_entered},
    [MESSAGE_PLAYER_LEFT] = {"playerLeft", FROM_SERVER, player_left},
    [MESSAGE_PLAYER_TELEPORTED] = {"playerTeleported", FROM_SERVER, player_teleported},
    [MESSAGE_PLAYER_UPDATED] = {"playerUpdated", FROM_SERVER, player_updated},
    [MESSAGE_EQUIPMENT_UPDATED] = {"equipmentUpdated", FROM_SERVER, equipment_updated},
    [MESSAGE_COSMETICS_UPDATED] = {"cosmeticsUpdated", FROM_SERVER, cosmetics_updated},
    [MESSAGE_GATHERING_TOOL_SHOW] = {"gatheringToolShow", FROM_SERVER, gathering_tool_show},
    [MESSAGE_GATHERING_TOOL_HIDE] = {"gatheringToolHide", FROM_SERVER, gathering_tool_hide},
    [MESSAGE_CHAT_HEARD] = {"chatHeard", FROM_SERVER, chat_heard},
    [MESSAGE_LEVEL_GAINED] = {"levelGained", FROM_SERVER, level_gained},

    [MESSAGE_RESOURCE_ENTERED] = {"resourceEntered", FROM_SERVER, resource_entered},
    [MESSAGE_RESOURCE_MOVED] = {"resourceMoved", FROM_SERVER, resource_moved},
    [MESSAGE_RESOURCE_LEFT] = {"resourceLeft", FROM_SERVER, resource_left},
    [MESSAGE_RESOURCE_DEPLETED] = {"resourceDepleted", FROM_SERVER, resource_depleted},
    [MESSAGE_RESOURCE_RESPAWNED] = {"resourceRespawned", FROM_SERVER, resource_respawned},
    [MESSAGE_GROUND_ITEM_ENTERED] = {"groundItemEntered", FROM_SERVER, ground_item_entered},
    [MESSAGE_GROUND_ITEM_LEFT] = {"groundItemLeft", FROM_SERVER, ground_item_left},
    [MESSAGE_FIXTURE_ENTERED] = {"fixtureEntered", FROM_SERVER, fixture_entered},
    [MESSAGE_FIXTURE_LEFT] = {"fixtureLeft", FROM_SERVER, fixture_left},

    [MESSAGE_BAG_UPDATED] = {"bagUpdated", FROM_SERVER, bag_updated},
    [MESSAGE_BANK_UPDATED] = {"bankUpdated", FROM_SERVER, bank_updated},
    [MESSAGE_SKILL_UPDATED] = {"skillUpdated", FROM_SERVER, skill_updated},
    [MESSAGE_COSMETIC_OWNED] = {"cosmeticOwned", FROM_SERVER, cosmetic_owned},
    [MESSAGE_GATHERING_STARTED] = {"gatheringStarted", FROM_SERVER, gathering_started},
    [MESSAGE_GATHERING_STOPPED] = {"gatheringStopped", FROM_SERVER, gathering_stopped},
    [MESSAGE_ITEM_GAINED] = {"itemGained", FROM_SERVER, item_gained},
    [MESSAGE_XP_GAINED] = {"xpGained", FROM_SERVER, xp_gained},
    [MESSAGE_SWING_LANDED] = {"swingLanded", FROM_SERVER, swing_landed},

    [MESSAGE_STATION_DEFINED] = {"stationDefined", FROM_SERVER, station_defined},
    [MESSAGE_RECIPE_DEFINED] = {"recipeDefined", FROM_SERVER, recipe_defined},
    [MESSAGE_CRAFT] = {"craft", FROM_CLIENT, craft},
    [MESSAGE_STOP_CRAFTING] = {"stopCrafting", FROM_CLIENT, NULL},
    [MESSAGE_CRAFTING_STARTED] = {"craftingStarted", FROM_SERVER, crafting_started},
    [MESSAGE_CRAFTING_STOPPED] = {"craftingStopped", FROM_SERVER, crafting_stopped},
    [MESSAGE_CRAFTING_FAILED] = {"craftingFailed", FROM_SERVER, crafting_failed},
    [MESSAGE_SHOP_BUY] = {"shopBuy", FROM_CLIENT, shop_order},
    [MESSAGE_SHOP_SELL] = {"shopSell", FROM_CLIENT, shop_order},
    [MESSAGE_SHOP_OPEN] = {"shopOpen", FROM_CLIENT, shop_open},
    [MESSAGE_SHOP_CLOSE] = {"shopClose", FROM_CLIENT, NULL},
    [MESSAGE_SHOP_OPENED] = {"shopOpened", FROM_SERVER, shop_opened},
    [MESSAGE_SHOP_STOCK] = {"shopStock", FROM_SERVER, shop_stock},
    [MESSAGE_SHOP_CLOSED] = {"shopClosed", FROM_SERVER, shop_closed},

    [MESSAGE_TRADE_REQUEST] = {"tradeRequest", FROM_CLIENT, trade_request},
    [MESSAGE_TRADE_OFFER] = {"tradeOffer", FROM_CLIENT, trade_offer},
    [MESSAGE_TRADE_ACCEPT] = {"tradeAccept", FROM_CLIENT, trade_accept},
    [MESSAGE_TRADE_CANCEL] = {"tradeCancel", FROM_CLIENT, NULL},
    [MESSAGE_TRADE_REQUESTED] = {"tradeRequested", FROM_SERVER, trade_requested},
    [MESSAGE_TRADE_OPENED] = {"tradeOpened", FROM_SERVER, trade_opened},
    [MESSAGE_TRADE_UPDATED] = {"tradeUpdated", FROM_SERVER, trade_updated},
    [MESSAGE_TRADE_ACCEPTED] = {"tradeAccepted", FROM_SERVER, trade_accepted},
    [MESSAGE_TRADE_CLOSED] = {"tradeClosed", FROM_SERVER, trade_closed},

    [MESSAGE_CALL] = {"call", FROM_CLIENT, call},
    [MESSAGE_CALL_RESULT] = {"callResult", FROM_SERVER, call_result},

    [MESSAGE_GRAB_OBJECT] = {"grabObject", FROM_CLIENT, grab_object},
    [MESSAGE_MOVE_OBJECT] = {"moveObject", FROM_CLIENT, object_moved},
    [MESSAGE_THROW_OBJECT] = {"throwObject", FROM_CLIENT, object},
    [MESSAGE_RELEASE_OBJECT] = {"releaseObject", FROM_CLIENT, object},
    [MESSAGE_OFFER_OBJECT] = {"offerObject", FROM_CLIENT, object_offer},
    [MESSAGE_OBJECT_ENTERED] = {"objectEntered", FROM_SERVER, object_entered},
    [MESSAGE_OBJECT_OWNED] = {"objectOwned", FROM_SERVER, object_owned},
    [MESSAGE_OBJECT_MOVED] = {"objectMoved", FROM_SERVER, object_moved},
    [MESSAGE_OBJECT_OFFERED] = {"objectOffered", FROM_SERVER, object_offer},
    [MESSAGE_OBJECT_LEFT] = {"objectLeft", FROM_SERVER, object},

    [MESSAGE_GAME_MESSAGE] = {"gameMessage", FROM_CLIENT, game_message},
    [MESSAGE_GAME_MESSAGE_HEARD] = {"gameMessage", FROM_SERVER, game_message_heard},
    [MESSAGE_BLOCK] = {"block", FROM_CLIENT, block},
    [MESSAGE_UNBLOCK] = {"unblock", FROM_CLIENT, block},
    [MESSAGE_BLOCK_UPDATED] = {"blockUpdated", FROM_SERVER, block_updated},
    [MESSAGE_REPORT] = {"report", FROM_CLIENT, report},
    [MESSAGE_REPORT_FILED] = {"reportFiled", FROM_SERVER, report_filed},
};

_Static_assert(COUNT_OF(MESSAGES) <= MESSAGE_TYPE_LIMIT, "raise MESSAGE_TYPE_LIMIT");

const char *message_name(uint32_t type) {
    return type < COUNT_OF(MESSAGES) ? MESSAGES[type].name : NULL;
}

bool message_is_request(uint32_t type) {
    return type > RECORD_POSE_LAST && message_name(type) && MESSAGES[type].sender == FROM_CLIENT;
}

void message_visit(Message *message, FieldVisitor *visitor) {
    assert(message_name(message->type));
    if (MESSAGES[message->type].list_fields) {
        MESSAGES[message->type].list_fields(visitor, message);
    }
}

MessageReadResult message_read(const Record *record, MessageSender sender, Message *message,
                               MessageText *text) {
    uint32_t type = record->type & ~(uint32_t)MESSAGE_HAS_ID;
    if (!message_name(type) || MESSAGES[type].sender != sender) {
        return MESSAGE_READ_UNKNOWN;
    }
    // A stream looks at each field before it fills it, so start from zeros.
    memset(message, 0, sizeof *message);
    message->type = type;
    Stream body = stream_reader(record->body, record->size, text->text, sizeof text->text);
    if (record->type & MESSAGE_HAS_ID) {
        stream_varint(&body, &message->request_id);
    }
    message_visit(message, &(FieldVisitor){field_serialize, .stream = &body});
    text->passed_max = body.passed_max;
    return body.failed ? MESSAGE_READ_MALFORMED : MESSAGE_READ_OK;
}

void message_write(Stream *packet, const Message *message) {
    uint8_t bytes[RECORD_SIZE_MAX - RECORD_HEADER_SIZE_MAX];
    Stream body = stream_writer(bytes, sizeof bytes);
    // A stream stores each field back, also when it writes.
    Message copy = *message;
    uint32_t type = message->type;
    if (copy.request_id != 0) {
        type |= MESSAGE_HAS_ID;
        stream_varint(&body, &copy.request_id);
    }
    message_visit(&copy, &(FieldVisitor){field_serialize, .stream = &body});
    stream_require(packet, !body.failed);
    record_write(packet, &(Record){type, bytes, body.at});
}
