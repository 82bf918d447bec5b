#include "javascript/wasm/shapes.h"

#define LIST(type, elements, count)                                                                \
    offsetof(type, elements), .stride = sizeof *((type *)0)->elements,                             \
                              .count_offset = offsetof(type, count)

static const Member STACK[] = {
    {"itemId", MEMBER_CATALOG, .offset = offsetof(GatherStack, item), .table = GATHER_TABLE_ITEMS},
    {"quantity", MEMBER_U32, .offset = offsetof(GatherStack, quantity)},
    {0},
};

static const Member WORN[] = {
    {"slot", MEMBER_CATALOG, .offset = offsetof(GatherStack, slot), .table = GATHER_TABLE_SLOTS},
    {"itemId", MEMBER_CATALOG, .offset = offsetof(GatherStack, item), .table = GATHER_TABLE_ITEMS},
    {"quantity", MEMBER_U32, .offset = offsetof(GatherStack, quantity)},
    {0},
};

static const Member AMOUNT[] = {
    {"itemId", MEMBER_CATALOG, .offset = offsetof(GatherAmount, item), .table = GATHER_TABLE_ITEMS},
    {"quantity", MEMBER_U32, .offset = offsetof(GatherAmount, quantity)},
    {0},
};

static const Member WARE[] = {
    {"itemId", MEMBER_CATALOG, .offset = offsetof(GatherWare, item), .table = GATHER_TABLE_ITEMS},
    {"price", MEMBER_U32, .offset = offsetof(GatherWare, price)},
    {"stock", MEMBER_U32, .offset = offsetof(GatherWare, stock)},
    {"limited", MEMBER_BOOL, .offset = offsetof(GatherWare, limited)},
    {0},
};

static const Member OFFER[] = {
    {"items", MEMBER_STRUCT, .offset = LIST(GatherOffer, items, count),
     .shape = &SHAPES[SHAPE_STACK]},
    {"accepted", MEMBER_BOOL, .offset = offsetof(GatherOffer, accepted)},
    {0},
};

static const Member SESSION[] = {
    {"playerId", MEMBER_U32, .offset = offsetof(GatherSession, player_id)},
    {"serverName", MEMBER_TEXT, .offset = offsetof(GatherSession, server_name)},
    {"world", MEMBER_TEXT, .offset = offsetof(GatherSession, world)},
    {"address", MEMBER_TEXT, .offset = offsetof(GatherSession, address)},
    {"serverKey", MEMBER_KEY, .offset = offsetof(GatherSession, server_key)},
    {"space", MEMBER_CATALOG, .offset = offsetof(GatherSession, space),
     .table = GATHER_TABLE_SPACES},
    {"useLegacyHandPose", MEMBER_BOOL, .offset = offsetof(GatherSession, use_legacy_hand_pose)},
    {"tickMs", MEMBER_U32, .offset = offsetof(GatherSession, tick_ms)},
    {"viewRange", MEMBER_FLOAT, .offset = offsetof(GatherSession, view_range_m)},
    {"speedMax", MEMBER_FLOAT, .offset = offsetof(GatherSession, speed_max_m_per_s)},
    {"hopMax", MEMBER_FLOAT, .offset = offsetof(GatherSession, hop_max_m)},
    {0},
};

static const Member PLAYER[] = {
    {"id", MEMBER_U32, .offset = offsetof(GatherPlayer, id)},
    {"name", MEMBER_TEXT, .offset = offsetof(GatherPlayer, name)},
    {"avatar", MEMBER_TEXT, .offset = offsetof(GatherPlayer, avatar)},
    {"height", MEMBER_FLOAT, .offset = offsetof(GatherPlayer, height_m)},
    {"leftHanded", MEMBER_BOOL, .offset = offsetof(GatherPlayer, left_handed)},
    {"tracked", MEMBER_BOOL, .offset = offsetof(GatherPlayer, tracked)},
    {"drawn", MEMBER_BOOL, .offset = offsetof(GatherPlayer, drawn)},
    {"position", MEMBER_POSITION, .offset = offsetof(GatherPlayer, position)},
    {"yaw", MEMBER_FLOAT, .offset = offsetof(GatherPlayer, yaw)},
    {"equipment", MEMBER_STRUCT, .offset = LIST(GatherPlayer, equipment, equipment_count),
     .is_pointer = true, .shape = &SHAPES[SHAPE_WORN]},
    {"cosmeticIds", MEMBER_CATALOG, .offset = LIST(GatherPlayer, cosmetics, cosmetic_count),
     .is_pointer = true, .table = GATHER_TABLE_COSMETICS},
    {"toolId", MEMBER_CATALOG, .offset = offsetof(GatherPlayer, tool_item),
     .table = GATHER_TABLE_ITEMS},
    {"toolSlot", MEMBER_CATALOG, .offset = offsetof(GatherPlayer, tool_slot),
     .table = GATHER_TABLE_SLOTS},
    {"resourceId", MEMBER_U32, .offset = offsetof(GatherPlayer, resource_id)},
    {0},
};

static const Member RESOURCE[] = {
    {"id", MEMBER_U32, .offset = offsetof(GatherResource, id)},
    {"kind", MEMBER_CATALOG, .offset = offsetof(GatherResource, kind), .table = GATHER_TABLE_KINDS},
    {"depleted", MEMBER_BOOL, .offset = offsetof(GatherResource, depleted)},
    {"position", MEMBER_POSITION, .offset = offsetof(GatherResource, position)},
    {0},
};

static const Member GROUND_ITEM[] = {
    {"id", MEMBER_U32, .offset = offsetof(GatherGroundItem, id)},
    {"itemId", MEMBER_CATALOG, .offset = offsetof(GatherGroundItem, item),
     .table = GATHER_TABLE_ITEMS},
    {"quantity", MEMBER_U32, .offset = offsetof(GatherGroundItem, quantity)},
    {"position", MEMBER_POSITION, .offset = offsetof(GatherGroundItem, position)},
    {0},
};

static const Member FIXTURE[] = {
    {"id", MEMBER_U32, .offset = offsetof(GatherFixture, id)},
    {"type", MEMBER_TEXT, .offset = offsetof(GatherFixture, type)},
    {"name", MEMBER_TEXT, .offset = offsetof(GatherFixture, name)},
    {"position", MEMBER_POSITION, .offset = offsetof(GatherFixture, position)},
    {"leadsTo", MEMBER_CATALOG, .offset = offsetof(GatherFixture, leads_to),
     .table = GATHER_TABLE_SPACES},
    {0},
};

static const Member OBJECT[] = {
    {"id", MEMBER_U32, .offset = offsetof(GatherObject, id)},
    {"kind", MEMBER_TEXT, .offset = offsetof(GatherObject, kind)},
    {"canBeSnatched", MEMBER_BOOL, .offset = offsetof(GatherObject, can_be_snatched)},
    {"held", MEMBER_BOOL, .offset = offsetof(GatherObject, held)},
    {"ownerId", MEMBER_U32, .offset = offsetof(GatherObject, owner_id)},
    {"hand", MEMBER_U32, .offset = offsetof(GatherObject, hand)},
    {"gripPosition", MEMBER_OFFSET, .offset = offsetof(GatherObject, grip.position)},
    {"gripRotation", MEMBER_ROTATION, .offset = offsetof(GatherObject, grip.rotation)},
    {"position", MEMBER_POSITION, .offset = offsetof(GatherObject, position)},
    {"rotation", MEMBER_ROTATION, .offset = offsetof(GatherObject, rotation)},
    {0},
};

static const Member TRADE[] = {
    {"playerId", MEMBER_U32, .offset = offsetof(GatherTrade, player_id)},
    {"revision", MEMBER_U32, .offset = offsetof(GatherTrade, revision)},
    {"mine", MEMBER_STRUCT, .offset = offsetof(GatherTrade, mine), .shape = &SHAPES[SHAPE_OFFER]},
    {"theirs", MEMBER_STRUCT, .offset = offsetof(GatherTrade, theirs),
     .shape = &SHAPES[SHAPE_OFFER]},
    {0},
};

static const Member SHOP[] = {
    {"fixtureId", MEMBER_U32, .offset = offsetof(GatherShop, fixture_id)},
    {"currency", MEMBER_CATALOG, .offset = offsetof(GatherShop, currency),
     .table = GATHER_TABLE_ITEMS},
    {"wares", MEMBER_STRUCT, .offset = LIST(GatherShop, wares, ware_count), .is_pointer = true,
     .shape = &SHAPES[SHAPE_WARE]},
    {0},
};

static const Member VOICE_STATE[] = {
    {"muted", MEMBER_BOOL, .offset = offsetof(GatherVoiceState, muted)},
    {"onStage", MEMBER_BOOL, .offset = offsetof(GatherVoiceState, on_stage)},
    {"party", MEMBER_TEXT, .offset = offsetof(GatherVoiceState, party)},
    {0},
};

static const Member VOICE_STATS[] = {
    {"isSending", MEMBER_BOOL, .offset = offsetof(GatherVoiceStats, is_sending)},
    {"inputLevelDb", MEMBER_FLOAT, .offset = offsetof(GatherVoiceStats, input_level_db)},
    {"framesSent", MEMBER_U32, .offset = offsetof(GatherVoiceStats, frames_sent)},
    {"framesPlayed", MEMBER_U32, .offset = offsetof(GatherVoiceStats, frames_played)},
    {"framesLost", MEMBER_U32, .offset = offsetof(GatherVoiceStats, frames_lost)},
    {"framesConcealed", MEMBER_U32, .offset = offsetof(GatherVoiceStats, frames_concealed)},
    {0},
};

static const Member SPEAKER[] = {
    {"playerId", MEMBER_U32, .offset = offsetof(GatherVoiceSpeaker, player_id)},
    {"route", MEMBER_U32, .offset = offsetof(GatherVoiceSpeaker, route)},
    {"hasPosition", MEMBER_BOOL, .offset = offsetof(GatherVoiceSpeaker, has_position)},
    {"position", MEMBER_POSITION, .offset = offsetof(GatherVoiceSpeaker, position)},
    {"range", MEMBER_FLOAT, .offset = offsetof(GatherVoiceSpeaker, range_m)},
    {"gain", MEMBER_FLOAT, .offset = offsetof(GatherVoiceSpeaker, gain)},
    {"delayMs", MEMBER_FLOAT, .offset = offsetof(GatherVoiceSpeaker, delay_ms)},
    {0},
};

static const Member GAME[] = {
    {"bagSize", MEMBER_U32, .offset = offsetof(GatherGame, bag_size)},
    {"levels", MEMBER_DOUBLE, .offset = LIST(GatherGame, level_xp, level_max), .is_pointer = true},
    {"cosmeticSlots", MEMBER_TEXT, .offset = LIST(GatherGame, cosmetic_slots, cosmetic_slot_count),
     .is_pointer = true},
    {0},
};

static const Member SKILL[] = {
    {"id", MEMBER_TEXT, .offset = offsetof(GatherSkill, id)},
    {"level", MEMBER_U32, .offset = offsetof(GatherSkill, level)},
    {"xp", MEMBER_DOUBLE, .offset = offsetof(GatherSkill, xp)},
    {0},
};

static const Member SPACE[] = {
    {"id", MEMBER_TEXT, .offset = offsetof(GatherSpace, id)},
    {"name", MEMBER_TEXT, .offset = offsetof(GatherSpace, name)},
    {"min", MEMBER_POSITION, .offset = offsetof(GatherSpace, min)},
    {"max", MEMBER_POSITION, .offset = offsetof(GatherSpace, max)},
    {"collisionMesh", MEMBER_TEXT, .offset = offsetof(GatherSpace, collision_mesh)},
    {"scene", MEMBER_TEXT, .offset = offsetof(GatherSpace, scene)},
    {0},
};

static const Member ITEM[] = {
    {"id", MEMBER_TEXT, .offset = offsetof(GatherItem, id)},
    {"name", MEMBER_TEXT, .offset = offsetof(GatherItem, name)},
    {"type", MEMBER_TEXT, .offset = offsetof(GatherItem, type)},
    {"weaponType", MEMBER_TEXT, .offset = offsetof(GatherItem, weapon_type)},
    {"toolCategory", MEMBER_TEXT, .offset = offsetof(GatherItem, tool_category)},
    {"slot", MEMBER_CATALOG, .offset = offsetof(GatherItem, slot), .table = GATHER_TABLE_SLOTS},
    {"twoHanded", MEMBER_BOOL, .offset = offsetof(GatherItem, two_handed)},
    {"stackMax", MEMBER_U32, .offset = offsetof(GatherItem, stack_max)},
    {"model", MEMBER_TEXT, .offset = offsetof(GatherItem, model)},
    {"equippedModel", MEMBER_TEXT, .offset = offsetof(GatherItem, equipped_model)},
    {"icon", MEMBER_TEXT, .offset = offsetof(GatherItem, icon)},
    {"value", MEMBER_U32, .offset = offsetof(GatherItem, value)},
    {"tradeable", MEMBER_BOOL, .offset = offsetof(GatherItem, tradeable)},
    {"gathered", MEMBER_BOOL, .offset = offsetof(GatherItem, gathered)},
    {"fields", MEMBER_JSON, .offset = offsetof(GatherItem, fields)},
    {0},
};

static const Member KIND[] = {
    {"id", MEMBER_TEXT, .offset = offsetof(GatherKind, id)},
    {"name", MEMBER_TEXT, .offset = offsetof(GatherKind, name)},
    {"type", MEMBER_TEXT, .offset = offsetof(GatherKind, type)},
    {"skill", MEMBER_CATALOG, .offset = offsetof(GatherKind, skill), .table = GATHER_TABLE_SKILLS},
    {"level", MEMBER_U32, .offset = offsetof(GatherKind, level)},
    {"tool", MEMBER_TEXT, .offset = offsetof(GatherKind, tool)},
    {"acceptsSwings", MEMBER_BOOL, .offset = offsetof(GatherKind, accepts_swings)},
    {"model", MEMBER_TEXT, .offset = offsetof(GatherKind, model)},
    {"depletedModel", MEMBER_TEXT, .offset = offsetof(GatherKind, depleted_model)},
    {"scale", MEMBER_FLOAT, .offset = offsetof(GatherKind, scale)},
    {"depletedScale", MEMBER_FLOAT, .offset = offsetof(GatherKind, depleted_scale)},
    {"fields", MEMBER_JSON, .offset = offsetof(GatherKind, fields)},
    {0},
};

static const Member COSMETIC[] = {
    {"id", MEMBER_TEXT, .offset = offsetof(GatherCosmetic, id)},
    {"name", MEMBER_TEXT, .offset = offsetof(GatherCosmetic, name)},
    {"slot", MEMBER_TEXT, .offset = offsetof(GatherCosmetic, slot)},
    {"model", MEMBER_TEXT, .offset = offsetof(GatherCosmetic, model)},
    {"freeForAll", MEMBER_BOOL, .offset = offsetof(GatherCosmetic, free_for_all)},
    {"owned", MEMBER_BOOL, .offset = offsetof(GatherCosmetic, owned)},
    {0},
};

static const Member STATION[] = {
    {"id", MEMBER_TEXT, .offset = offsetof(GatherStation, id)},
    {"name", MEMBER_TEXT, .offset = offsetof(GatherStation, name)},
    {"description", MEMBER_TEXT, .offset = offsetof(GatherStation, description)},
    {"model", MEMBER_TEXT, .offset = offsetof(GatherStation, model)},
    {"scale", MEMBER_FLOAT, .offset = offsetof(GatherStation, scale)},
    {"yOffset", MEMBER_FLOAT, .offset = offsetof(GatherStation, y_offset_m)},
    {0},
};

static const Member RECIPE[] = {
    {"id", MEMBER_TEXT, .offset = offsetof(GatherRecipe, id)},
    {"name", MEMBER_TEXT, .offset = offsetof(GatherRecipe, name)},
    {"category", MEMBER_TEXT, .offset = offsetof(GatherRecipe, category)},
    {"available", MEMBER_BOOL, .offset = offsetof(GatherRecipe, available)},
    {"skill", MEMBER_CATALOG, .offset = offsetof(GatherRecipe, skill),
     .table = GATHER_TABLE_SKILLS},
    {"level", MEMBER_U32, .offset = offsetof(GatherRecipe, level)},
    {"xp", MEMBER_DOUBLE, .offset = offsetof(GatherRecipe, xp)},
    {"ticks", MEMBER_U32, .offset = offsetof(GatherRecipe, ticks)},
    {"inputs", MEMBER_STRUCT, .offset = LIST(GatherRecipe, inputs.at, inputs.count),
     .shape = &SHAPES[SHAPE_AMOUNT]},
    {"substitutes", MEMBER_STRUCT, .offset = LIST(GatherRecipe, substitutes.at, substitutes.count),
     .shape = &SHAPES[SHAPE_AMOUNT]},
    {"tools", MEMBER_STRUCT, .offset = LIST(GatherRecipe, tools.at, tools.count),
     .shape = &SHAPES[SHAPE_AMOUNT]},
    {"consumables", MEMBER_STRUCT, .offset = LIST(GatherRecipe, consumables.at, consumables.count),
     .shape = &SHAPES[SHAPE_AMOUNT]},
    {"outputs", MEMBER_STRUCT, .offset = LIST(GatherRecipe, outputs.at, outputs.count),
     .shape = &SHAPES[SHAPE_AMOUNT]},
    {"builds", MEMBER_CATALOG, .offset = offsetof(GatherRecipe, builds),
     .table = GATHER_TABLE_STATIONS},
    {"stations", MEMBER_CATALOG, .offset = LIST(GatherRecipe, stations, station_count),
     .table = GATHER_TABLE_STATIONS},
    {0},
};

const Shape SHAPES[SHAPE_COUNT] = {
    [SHAPE_STACK] = {"Stack", STACK},
    [SHAPE_WORN] = {"EquippedItem", WORN},
    [SHAPE_AMOUNT] = {"Amount", AMOUNT},
    [SHAPE_WARE] = {"Ware", WARE},
    [SHAPE_OFFER] = {"Offer", OFFER},
    [SHAPE_SESSION] = {"Session", SESSION},
    [SHAPE_PLAYER] = {"Player", PLAYER},
    [SHAPE_RESOURCE] = {"Resource", RESOURCE},
    [SHAPE_GROUND_ITEM] = {"GroundItem", GROUND_ITEM},
    [SHAPE_FIXTURE] = {"Fixture", FIXTURE},
    [SHAPE_OBJECT] = {"SharedObject", OBJECT},
    [SHAPE_TRADE] = {"Trade", TRADE},
    [SHAPE_SHOP] = {"Shop", SHOP},
    [SHAPE_VOICE_STATE] = {"VoiceState", VOICE_STATE},
    [SHAPE_VOICE_STATS] = {"VoiceStats", VOICE_STATS},
    [SHAPE_SPEAKER] = {"VoiceSpeaker", SPEAKER},
    [SHAPE_GAME] = {"Game", GAME},
    [SHAPE_SKILL] = {"Skill", SKILL},
    [SHAPE_SPACE] = {"Space", SPACE},
    [SHAPE_ITEM] = {"Item", ITEM},
    [SHAPE_KIND] = {"Kind", KIND},
    [SHAPE_COSMETIC] = {"Cosmetic", COSMETIC},
    [SHAPE_STATION] = {"Station", STATION},
    [SHAPE_RECIPE] = {"Recipe", RECIPE},
};
