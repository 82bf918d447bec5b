// The calls of gather/requests.h.
#include "libgather/core/state.h"

#include <math.h>
#include <string.h>

bool client_is_busy(const GatherClient *client) {
    return client->connection.link.backlog &&
           client->connection.link.backlog(client->connection.link.context) > BACKLOG_MAX;
}

static GatherResult check_ready(const GatherClient *client) {
    if (!client_connection_is_open(&client->connection)) {
        return GATHER_ERROR_NOT_JOINED;
    }
    return client_is_busy(client) ? GATHER_ERROR_BUSY : GATHER_OK;
}

void gather_set_request_id(GatherClient *client, uint32_t request_id) {
    client->next_request_id = request_id;
}

void gather_begin_batch(GatherClient *client) {
    client_outbox_begin_batch(&client->outbox, client->batch);
}

void gather_end_batch(GatherClient *client) {
    client_outbox_end_batch(&client->outbox);
}

GatherResult client_send_message(GatherClient *client, const Message *message) {
    Message request = *message;
    request.request_id = message->request_id ? message->request_id : client->next_request_id;
    client->next_request_id = 0;
    GatherResult result = check_ready(client);
    if (result == GATHER_OK && !client_outbox_send_message(&client->outbox, &request)) {
        return GATHER_ERROR_INVALID;
    }
    return result;
}

GatherResult client_reject_request(GatherClient *client) {
    client->next_request_id = 0;
    return GATHER_ERROR_INVALID;
}

GatherResult client_send_records(GatherClient *client, bool reliably, const uint8_t *records,
                                 size_t size) {
    GatherResult result = check_ready(client);
    if (result == GATHER_OK &&
        !client_outbox_send_records(&client->outbox, reliably, records, size)) {
        return GATHER_ERROR_INVALID;
    }
    return result;
}

GatherResult client_send_move(GatherClient *client, Root root) {
    GatherResult result = check_ready(client);
    if (result == GATHER_OK) {
        client_outbox_move(&client->outbox, root);
        client_outbox_settle_move(&client->outbox);
        if (position_is_valid(root.position)) {
            client_player_set_root(client->players.self, root);
        }
    }
    return result;
}

GatherResult gather_move(GatherClient *client, const double position[3], float yaw) {
    Root root = {position_from_metres(position), yaw_from_radians(yaw)};
    if (!position_is_valid(root.position) || !isfinite(yaw)) {
        return GATHER_ERROR_INVALID;
    }
    if (!client_connection_is_open(&client->connection)) {
        return GATHER_ERROR_NOT_JOINED;
    }
    if (client_player_set_root(client->players.self, root)) {
        client_outbox_move(&client->outbox, root);
    }
    return GATHER_OK;
}

GatherResult gather_use_door(GatherClient *client, uint32_t fixture_id) {
    return client_send_message(client, &(Message){MESSAGE_USE_DOOR, .use_door = {fixture_id}});
}

GatherResult gather_start_gathering(GatherClient *client, uint32_t resource_id) {
    Message message = {MESSAGE_RESOURCE_GATHER, .resource_gather = {resource_id}};
    return client_send_message(client, &message);
}

GatherResult gather_stop_gathering(GatherClient *client) {
    return client_send_message(client, &(Message){.type = MESSAGE_STOP_GATHERING});
}

GatherResult gather_equip(GatherClient *client, uint32_t item) {
    return client_send_message(client, &(Message){MESSAGE_EQUIP_ITEM, .equip_item = {item}});
}

GatherResult gather_unequip(GatherClient *client, uint32_t slot) {
    return client_send_message(client, &(Message){MESSAGE_UNEQUIP_ITEM, .unequip_item = {slot}});
}

GatherResult gather_drop(GatherClient *client, uint32_t item, uint32_t quantity) {
    Message message = {MESSAGE_DROP_ITEM, .drop_item = {item, quantity}};
    return client_send_message(client, &message);
}

GatherResult gather_pick_up(GatherClient *client, uint32_t ground_item_id) {
    Message message = {MESSAGE_PICK_UP_ITEM, .pick_up_item = {ground_item_id}};
    return client_send_message(client, &message);
}

GatherResult gather_deposit(GatherClient *client, uint32_t item, uint32_t quantity) {
    Message message = {MESSAGE_BANK_DEPOSIT, .bank_deposit = {item, quantity}};
    return client_send_message(client, &message);
}

GatherResult gather_deposit_all(GatherClient *client) {
    return client_send_message(client, &(Message){.type = MESSAGE_BANK_DEPOSIT_ALL});
}

GatherResult gather_withdraw(GatherClient *client, uint32_t item, uint32_t quantity) {
    Message message = {MESSAGE_BANK_WITHDRAW, .bank_withdraw = {item, quantity}};
    return client_send_message(client, &message);
}

GatherResult gather_call(GatherClient *client, const char *name, const char *args_json) {
    if (!name) {
        return client_reject_request(client);
    }
    return client_send_message(client, &(Message){MESSAGE_CALL, .call = {name, args_json}});
}

GatherResult gather_chat(GatherClient *client, const char *text) {
    if (!text || strlen(text) > CHAT_LENGTH_MAX) {
        return client_reject_request(client);
    }
    return client_send_message(client, &(Message){MESSAGE_CHAT, .chat = {text}});
}

GatherResult gather_equip_cosmetic(GatherClient *client, uint32_t cosmetic) {
    Message message = {MESSAGE_EQUIP_COSMETIC, .equip_cosmetic = {cosmetic}};
    return client_send_message(client, &message);
}

GatherResult gather_toggle_cosmetic(GatherClient *client, uint32_t cosmetic) {
    Message message = {MESSAGE_TOGGLE_COSMETIC, .toggle_cosmetic = {cosmetic}};
    return client_send_message(client, &message);
}

GatherResult gather_detach_cosmetic(GatherClient *client, uint32_t cosmetic) {
    Message message = {MESSAGE_DETACH_COSMETIC, .detach_cosmetic = {cosmetic}};
    return client_send_message(client, &message);
}

GatherResult gather_detach_all_cosmetics(GatherClient *client, const char *slot) {
    Message message = {MESSAGE_DETACH_ALL_COSMETICS, .detach_all_cosmetics = {slot}};
    return client_send_message(client, &message);
}

GatherResult gather_set_cosmetics(GatherClient *client, const uint32_t *cosmetics, uint32_t count) {
    if (count > COSMETICS_WORN_MAX || (count > 0 && !cosmetics)) {
        return client_reject_request(client);
    }
    Message message = {MESSAGE_SET_COSMETICS, .set_cosmetics = {{.count = count}}};
    for (uint32_t i = 0; i < count; i++) {
        message.set_cosmetics.cosmetics.cosmetics[i] = cosmetics[i];
    }
    return client_send_message(client, &message);
}

GatherResult gather_set_appearance(GatherClient *client, const char *avatar, float height_m,
                                   bool left_handed) {
    Message message = {.type = MESSAGE_SET_APPEARANCE};
    Appearance *appearance = &message.set_appearance.appearance;
    if (!client_appearance_make(avatar, height_m, left_handed, appearance)) {
        return client_reject_request(client);
    }
    GatherResult result = client_send_message(client, &message);
    if (result == GATHER_OK) {
        client_connection_set_appearance(&client->connection, appearance);
    }
    return result;
}

GatherResult gather_trade_request(GatherClient *client, uint32_t player_id) {
    Message message = {MESSAGE_TRADE_REQUEST, .trade_request = {player_id}};
    return client_send_message(client, &message);
}

GatherResult gather_trade_offer(GatherClient *client, const GatherStack *items, uint32_t count) {
    if (count > TRADE_OFFER_MAX || (count > 0 && !items)) {
        return client_reject_request(client);
    }
    Message message = {MESSAGE_TRADE_OFFER, .trade_offer = {.count = count}};
    for (uint32_t i = 0; i < count; i++) {
        message.trade_offer.items[i] = (OfferedItem){items[i].item, items[i].quantity};
    }
    return client_send_message(client, &message);
}

GatherResult gather_trade_accept(GatherClient *client, uint32_t revision) {
    Message message = {MESSAGE_TRADE_ACCEPT, .trade_accept = {revision}};
    return client_send_message(client, &message);
}

GatherResult gather_trade_cancel(GatherClient *client) {
    return client_send_message(client, &(Message){.type = MESSAGE_TRADE_CANCEL});
}

GatherResult gather_set_ticket(GatherClient *client, const char *ticket) {
    return client_connection_set_ticket(&client->connection, ticket);
}
