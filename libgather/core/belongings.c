#include "libgather/core/belongings.h"

#include "libgather/core/state.h"

#include <stdlib.h>
#include <string.h>

void client_belongings_clear(ClientBelongings *belongings) {
    free(belongings->bank.items);
    *belongings = (ClientBelongings){0};
    for (uint32_t place = 0; place < BAG_SLOTS; place++) {
        belongings->bag[place].slot = place;
    }
}

static GatherEvent update_bag(GatherClient *client, const BagUpdatedMessage *update) {
    if (update->index < BAG_SLOTS) {
        client->belongings.bag[update->index] =
            (GatherStack){update->index, update->item, update->quantity};
    }
    return (GatherEvent){.type = GATHER_EVENT_BAG,
                         .slot = update->index,
                         .item = update->item,
                         .quantity = update->quantity};
}

static GatherEvent update_bank(GatherClient *client, const BankUpdatedMessage *update) {
    ClientBelongings *own = &client->belongings;
    size_t at = 0;
    while (at < own->bank.count && own->bank.items[at].item != update->item) {
        at++;
    }
    if (update->quantity == 0) {
        if (at < own->bank.count) {
            GatherStack *stack = &own->bank.items[at];
            memmove(stack, stack + 1, (--own->bank.count - at) * sizeof *stack);
        }
    } else if (at < CATALOG_NUMBER_MAX && ARRAY_TRY_RESERVE(&own->bank, at + 1)) {
        own->bank.items[at] = (GatherStack){.item = update->item, .quantity = update->quantity};
        own->bank.count = MAX_OF(own->bank.count, at + 1);
    } else {
        connection_fail_for_memory(client);
    }
    return (GatherEvent){
        .type = GATHER_EVENT_BANK, .item = update->item, .quantity = update->quantity};
}

bool client_belongings_receive(GatherClient *client, const Message *message) {
    GatherEvent event = {0};
    switch (message->type) {
    case MESSAGE_BAG_UPDATED:
        event = update_bag(client, &message->bag_updated);
        break;
    case MESSAGE_BANK_UPDATED:
        event = update_bank(client, &message->bank_updated);
        break;
    case MESSAGE_GATHERING_STARTED:
        event.type = GATHER_EVENT_GATHERING_STARTED;
        event.resource_id = client->players.self->shown.resource_id =
            message->gathering_started.resource_id;
        break;
    case MESSAGE_GATHERING_STOPPED:
        event.type = GATHER_EVENT_GATHERING_STOPPED;
        event.reason = message->gathering_stopped.reason;
        client->players.self->shown.resource_id = 0;
        break;
    case MESSAGE_ITEM_GAINED:
        event.type = GATHER_EVENT_ITEM_GAINED;
        event.item = message->item_gained.item;
        event.quantity = message->item_gained.quantity;
        break;
    case MESSAGE_XP_GAINED:
        event.type = GATHER_EVENT_XP_GAINED;
        event.skill = message->xp_gained.skill;
        event.xp = message->xp_gained.xp_tenths / 10.0;
        break;
    case MESSAGE_SWING_LANDED:
        event.type = GATHER_EVENT_SWING_LANDED;
        event.resource_id = message->swing_landed.resource_id;
        break;
    default:
        return false;
    }
    event_queue_push(&client->events, &event);
    return true;
}

const GatherStack *gather_bag(const GatherClient *client, uint32_t *count) {
    *count = BAG_SLOTS;
    return client->belongings.bag;
}

const GatherStack *gather_bank(const GatherClient *client, uint32_t *count) {
    *count = (uint32_t)client->belongings.bank.count;
    return client->belongings.bank.items;
}
