#include "libgather/core/players.h"

#include "libgather/core/state.h"

#include <stdlib.h>
#include <string.h>

static ClientPlayer *find(const GatherClient *client, uint32_t id) {
    ClientPlayer *self = client->players.self;
    return self && self->shown.id == id ? self : table_find(&client->players.others, id);
}

static void destroy(ClientPlayer *player) {
    if (player) {
        free((void *)player->shown.name);
        free((void *)player->shown.equipment);
        free((void *)player->shown.cosmetics);
        free(player->track);
        free(player);
    }
}

static bool set_looks(ClientPlayer *player, const char *name, const Appearance *appearance) {
    size_t name_size = strlen(name) + 1;
    size_t avatar_size = strlen(appearance->avatar) + 1;
    char *texts = malloc(name_size + avatar_size);
    if (!texts) {
        return false;
    }
    free((void *)player->shown.name);
    player->shown.name = memcpy(texts, name, name_size);
    player->shown.avatar = memcpy(texts + name_size, appearance->avatar, avatar_size);
    player->shown.height_m = (float)appearance->height_mm / 1000;
    player->shown.left_handed = appearance->left_handed;
    return true;
}

static ClientPlayer *create(uint32_t id, const char *name, const Appearance *appearance) {
    ClientPlayer *player = calloc(1, sizeof *player);
    if (!player || !set_looks(player, name, appearance)) {
        free(player);
        return NULL;
    }
    player->shown.size = sizeof player->shown;
    player->shown.id = id;
    return player;
}

static void announce(GatherClient *client, GatherEventType type, const ClientPlayer *player) {
    EventQueue *events = &client->events;
    GatherPlayer copy = player->shown;
    copy.name = event_queue_keep_text(events, copy.name);
    copy.avatar = event_queue_keep_text(events, copy.avatar);
    copy.equipment =
        event_queue_keep(events, copy.equipment, copy.equipment_count * sizeof *copy.equipment);
    copy.cosmetics =
        event_queue_keep(events, copy.cosmetics, copy.cosmetic_count * sizeof *copy.cosmetics);
    event_queue_push(events,
                     &(GatherEvent){.type = type,
                                    .player_id = copy.id,
                                    .player = event_queue_keep(events, &copy, sizeof copy)});
}

void client_player_announce_root(GatherClient *client, const ClientPlayer *player,
                                 bool teleported) {
    GatherEvent event = {.type = teleported ? GATHER_EVENT_PLAYER_TELEPORTED
                                            : GATHER_EVENT_PLAYER_MOVED,
                         .player_id = player->shown.id,
                         .yaw = player->shown.yaw};
    memcpy(event.position, player->shown.position, sizeof event.position);
    event_queue_push(&client->events, &event);
}

bool client_player_set_root(ClientPlayer *player, Root root) {
    if (position_equal(player->root.position, root.position) && player->root.yaw == root.yaw) {
        return false;
    }
    player->root = root;
    position_to_metres(root.position, player->shown.position);
    player->shown.yaw = (float)yaw_to_radians(root.yaw);
    return true;
}

ClientPlayer *client_players_in_slot(const ClientPlayers *players, uint16_t slot) {
    return slot < players->by_slot.capacity ? players->by_slot.items[slot] : NULL;
}

bool client_players_add_self(GatherClient *client, const WelcomeMessage *welcome,
                             const Appearance *appearance) {
    client->players.self = create(welcome->player_id, welcome->name, appearance);
    return client->players.self != NULL;
}

static void leave(GatherClient *client, uint32_t id) {
    ClientPlayer *player = table_remove(&client->players.others, id);
    if (player) {
        client->players.by_slot.items[player->slot] = NULL;
        announce(client, GATHER_EVENT_PLAYER_LEFT, player);
        destroy(player);
    }
}

static void enter(GatherClient *client, const PlayerEnteredMessage *entered) {
    ClientPlayers *players = &client->players;
    // Whatever the server sends, an id or a slot never stands for two.
    if (entered->player_id == players->self->shown.id) {
        return;
    }
    const ClientPlayer *holder = client_players_in_slot(players, entered->slot);
    if (holder) {
        leave(client, holder->shown.id);
    }
    leave(client, entered->player_id);

    ClientPlayer *player = create(entered->player_id, entered->name, &entered->appearance);
    if (player) {
        player->track = track_create(entered->root);
    }
    if (!player || !player->track ||
        !ARRAY_TRY_RESERVE(&players->by_slot, (size_t)entered->slot + 1) ||
        !table_add(&players->others, entered->player_id, player)) {
        destroy(player);
        connection_fail_for_memory(client);
        return;
    }
    player->slot = entered->slot;
    player->generation = entered->generation;
    client_player_set_root(player, entered->root);
    players->by_slot.items[entered->slot] = player;
    announce(client, GATHER_EVENT_PLAYER_ENTERED, player);
}

void client_players_clear(GatherClient *client) {
    ClientPlayers *players = &client->players;
    while (table_count(&players->others) > 0) {
        leave(client, players->others.entries.items[table_count(&players->others) - 1].id);
    }
    const GatherPlayer *self = gather_self(client);
    if (self && self->tool_item != 0) {
        event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_TOOL_HIDDEN,
                                                         .player_id = self->id,
                                                         .slot = self->tool_slot});
    }
    table_free(&players->others);
    free(players->by_slot.items);
    destroy(players->self);
    *players = (ClientPlayers){0};
}

static void teleport(GatherClient *client, const PlayerTeleportedMessage *teleported) {
    ClientPlayer *player = table_find(&client->players.others, teleported->player_id);
    if (!player) {
        return;
    }
    player->generation = teleported->generation;
    client_player_set_root(player, teleported->root);
    track_jump(player->track, teleported->root);
    client_player_announce_root(client, player, true);
}

static void update_looks(GatherClient *client, const PlayerUpdatedMessage *update) {
    ClientPlayer *player = find(client, update->player_id);
    if (!player) {
        return;
    }
    if (!set_looks(player, update->name, &update->appearance)) {
        connection_fail_for_memory(client);
        return;
    }
    announce(client, GATHER_EVENT_PLAYER_UPDATED, player);
}

static void update_equipment(GatherClient *client, const EquipmentUpdatedMessage *update) {
    ClientPlayer *player = find(client, update->player_id);
    if (!player) {
        return;
    }
    uint32_t count = update->equipment.count;
    GatherStack *stacks = calloc(MAX_OF(count, 1), sizeof *stacks);
    if (!stacks) {
        connection_fail_for_memory(client);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        const EquippedItem *worn = &update->equipment.items[i];
        stacks[i] = (GatherStack){worn->slot, worn->item, worn->quantity};
    }
    free((void *)player->shown.equipment);
    player->shown.equipment = stacks;
    player->shown.equipment_count = count;
    announce(client, GATHER_EVENT_EQUIPMENT, player);
}

static void update_cosmetics(GatherClient *client, const CosmeticsUpdatedMessage *update) {
    ClientPlayer *player = find(client, update->player_id);
    if (!player) {
        return;
    }
    uint32_t count = update->cosmetics.count;
    uint32_t *worn = calloc(MAX_OF(count, 1), sizeof *worn);
    if (!worn) {
        connection_fail_for_memory(client);
        return;
    }
    free((void *)player->shown.cosmetics);
    player->shown.cosmetics = memcpy(worn, update->cosmetics.cosmetics, count * sizeof *worn);
    player->shown.cosmetic_count = count;
    announce(client, GATHER_EVENT_COSMETICS, player);
}

// An item of 0 hides the tool.
static void set_tool(GatherClient *client, const GatheringToolShowMessage *tool) {
    ClientPlayer *player = find(client, tool->player_id);
    if (!player) {
        return;
    }
    bool shown = tool->item != 0;
    player->shown.tool_item = tool->item;
    player->shown.tool_slot = shown ? tool->slot : 0;
    player->shown.resource_id = tool->resource_id;
    GatherEvent event = {.type = shown ? GATHER_EVENT_TOOL_SHOWN : GATHER_EVENT_TOOL_HIDDEN,
                         .player_id = tool->player_id,
                         .item = tool->item,
                         .slot = tool->slot,
                         .resource_id = tool->resource_id};
    event_queue_push(&client->events, &event);
}

bool client_players_receive(GatherClient *client, const Message *message) {
    switch (message->type) {
    case MESSAGE_PLAYER_ENTERED:
        if (client->pose_mode < GATHER_POSES_COUNT) {
            enter(client, &message->player_entered);
        }
        return true;
    case MESSAGE_PLAYER_LEFT:
        leave(client, message->player_left.player_id);
        return true;
    case MESSAGE_PLAYER_TELEPORTED:
        teleport(client, &message->player_teleported);
        return true;
    case MESSAGE_PLAYER_UPDATED:
        update_looks(client, &message->player_updated);
        return true;
    case MESSAGE_EQUIPMENT_UPDATED:
        update_equipment(client, &message->equipment_updated);
        return true;
    case MESSAGE_COSMETICS_UPDATED:
        update_cosmetics(client, &message->cosmetics_updated);
        return true;
    case MESSAGE_GATHERING_TOOL_SHOW:
        set_tool(client, &message->gathering_tool_show);
        return true;
    case MESSAGE_GATHERING_TOOL_HIDE:
        set_tool(client, &(GatheringToolShowMessage){message->gathering_tool_hide.player_id,
                                                     .slot = message->gathering_tool_hide.slot});
        return true;
    case MESSAGE_CHAT_HEARD:
        event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_CHAT,
                                                         .player_id = message->chat_heard.player_id,
                                                         .text = message->chat_heard.text});
        return true;
    case MESSAGE_LEVEL_GAINED:
        event_queue_push(&client->events,
                         &(GatherEvent){.type = GATHER_EVENT_LEVEL_GAINED,
                                        .player_id = message->level_gained.player_id,
                                        .skill = message->level_gained.skill,
                                        .level = message->level_gained.level});
        return true;
    default:
        return false;
    }
}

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
    return shown_of(find(client, id));
}
