#include "libgather/core/players.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

ClientPlayer *client_players_find(const ClientPlayers *players, uint32_t id) {
    ClientPlayer *self = players->self;
    return self && self->shown.id == id ? self : table_find(&players->others, id);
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

static bool set_appearance(ClientPlayer *player, const char *name, const Appearance *appearance) {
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
    if (!player || !set_appearance(player, name, appearance)) {
        free(player);
        return NULL;
    }
    player->shown.size = sizeof player->shown;
    player->shown.id = id;
    return player;
}

static void announce(EventQueue *events, GatherEventType type, const ClientPlayer *player) {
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

void client_player_announce_root(EventQueue *events, const ClientPlayer *player, bool teleported) {
    GatherEvent event = {.type = teleported ? GATHER_EVENT_PLAYER_TELEPORTED
                                            : GATHER_EVENT_PLAYER_MOVED,
                         .player_id = player->shown.id,
                         .yaw = player->shown.yaw};
    memcpy(event.position, player->shown.position, sizeof event.position);
    event_queue_push(events, &event);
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

bool client_players_add_self(ClientPlayers *players, const WelcomeMessage *welcome,
                             const Appearance *appearance) {
    assert(!players->self);
    players->self = create(welcome->player_id, welcome->name, appearance);
    return players->self != NULL;
}

static void leave(ClientPlayers *players, EventQueue *events, uint32_t id) {
    ClientPlayer *player = table_remove(&players->others, id);
    if (player) {
        assert(players->by_slot.items[player->slot] == player);
        players->by_slot.items[player->slot] = NULL;
        announce(events, GATHER_EVENT_PLAYER_LEFT, player);
        destroy(player);
    }
}

static bool enter(ClientPlayers *players, EventQueue *events, const PlayerEnteredMessage *entered) {
    // Whatever the server sends, an id or a slot never stands for two.
    if (entered->player_id == players->self->shown.id) {
        return true;
    }
    const ClientPlayer *holder = client_players_in_slot(players, entered->slot);
    if (holder) {
        leave(players, events, holder->shown.id);
    }
    leave(players, events, entered->player_id);

    ClientPlayer *player = create(entered->player_id, entered->name, &entered->appearance);
    if (player) {
        player->track = track_create(entered->root);
    }
    if (!player || !player->track ||
        !ARRAY_TRY_RESERVE(&players->by_slot, (size_t)entered->slot + 1) ||
        !table_add(&players->others, entered->player_id, player)) {
        destroy(player);
        return false;
    }
    player->slot = entered->slot;
    player->generation = entered->generation;
    client_player_set_root(player, entered->root);
    players->by_slot.items[entered->slot] = player;
    announce(events, GATHER_EVENT_PLAYER_ENTERED, player);
    return true;
}

void client_players_clear(ClientPlayers *players, EventQueue *events) {
    while (table_count(&players->others) > 0) {
        leave(players, events, players->others.entries.items[table_count(&players->others) - 1].id);
    }
    const GatherPlayer *self = players->self ? &players->self->shown : NULL;
    if (self && self->tool_item != 0) {
        event_queue_push(events, &(GatherEvent){.type = GATHER_EVENT_TOOL_HIDDEN,
                                                .player_id = self->id,
                                                .slot = self->tool_slot});
    }
    table_free(&players->others);
    free(players->by_slot.items);
    destroy(players->self);
    *players = (ClientPlayers){.ignores_others = players->ignores_others};
}

static void teleport(ClientPlayers *players, EventQueue *events, const Message *message) {
    ClientPlayer *player = table_find(&players->others, message->player_teleported.player_id);
    if (!player) {
        return;
    }
    player->generation = message->player_teleported.generation;
    client_player_set_root(player, message->player_teleported.root);
    track_jump(player->track, message->player_teleported.root);
    client_player_announce_root(events, player, true);
}

static bool update_appearance(ClientPlayers *players, EventQueue *events, const Message *message) {
    ClientPlayer *player = client_players_find(players, message->player_updated.player_id);
    if (!player) {
        return true;
    }
    if (!set_appearance(player, message->player_updated.name,
                        &message->player_updated.appearance)) {
        return false;
    }
    announce(events, GATHER_EVENT_PLAYER_UPDATED, player);
    return true;
}

static bool update_equipment(ClientPlayers *players, EventQueue *events, const Message *message) {
    ClientPlayer *player = client_players_find(players, message->equipment_updated.player_id);
    if (!player) {
        return true;
    }
    uint32_t count = message->equipment_updated.equipment.count;
    GatherStack *stacks = calloc(MAX_OF(count, 1), sizeof *stacks);
    if (!stacks) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const EquippedItem *worn = &message->equipment_updated.equipment.items[i];
        stacks[i] = (GatherStack){worn->slot, worn->item, worn->quantity};
    }
    free((void *)player->shown.equipment);
    player->shown.equipment = stacks;
    player->shown.equipment_count = count;
    announce(events, GATHER_EVENT_EQUIPMENT, player);
    return true;
}

static bool update_cosmetics(ClientPlayers *players, EventQueue *events, const Message *message) {
    ClientPlayer *player = client_players_find(players, message->cosmetics_updated.player_id);
    if (!player) {
        return true;
    }
    uint32_t count = message->cosmetics_updated.cosmetics.count;
    uint32_t *worn = calloc(MAX_OF(count, 1), sizeof *worn);
    if (!worn) {
        return false;
    }
    free((void *)player->shown.cosmetics);
    player->shown.cosmetics =
        memcpy(worn, message->cosmetics_updated.cosmetics.cosmetics, count * sizeof *worn);
    player->shown.cosmetic_count = count;
    announce(events, GATHER_EVENT_COSMETICS, player);
    return true;
}

// An item of 0 hides the tool.
static void set_tool(ClientPlayers *players, EventQueue *events,
                     const GatheringToolShowMessage *tool) {
    ClientPlayer *player = client_players_find(players, tool->player_id);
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
    event_queue_push(events, &event);
}

bool client_players_receive(ClientPlayers *players, EventQueue *events, const Message *message) {
    switch (message->type) {
    case MESSAGE_PLAYER_ENTERED:
        return players->ignores_others || enter(players, events, &message->player_entered);
    case MESSAGE_PLAYER_LEFT:
        leave(players, events, message->player_left.player_id);
        return true;
    case MESSAGE_PLAYER_TELEPORTED:
        teleport(players, events, message);
        return true;
    case MESSAGE_PLAYER_UPDATED:
        return update_appearance(players, events, message);
    case MESSAGE_EQUIPMENT_UPDATED:
        return update_equipment(players, events, message);
    case MESSAGE_COSMETICS_UPDATED:
        return update_cosmetics(players, events, message);
    case MESSAGE_GATHERING_TOOL_SHOW:
        set_tool(players, events, &message->gathering_tool_show);
        return true;
    case MESSAGE_GATHERING_TOOL_HIDE:
        set_tool(players, events,
                 &(GatheringToolShowMessage){message->gathering_tool_hide.player_id,
                                             .slot = message->gathering_tool_hide.slot});
        return true;
    default:
        return true;
    }
}
