#include "protocol/messages/specs.h"

static void resource_gather(Stream *stream, Message *message) {
    ResourceGatherMessage *fields = &message->resource_gather;
    stream_varint(stream, &fields->resource_id);
}

static void equip_item(Stream *stream, Message *message) {
    EquipItemMessage *fields = &message->equip_item;
    stream_varint(stream, &fields->item);
}

static void unequip_item(Stream *stream, Message *message) {
    UnequipItemMessage *fields = &message->unequip_item;
    stream_varint(stream, &fields->slot);
}

static void drop_item(Stream *stream, Message *message) {
    DropItemMessage *fields = &message->drop_item;
    stream_varint(stream, &fields->item);
    stream_varint(stream, &fields->quantity);
}

static void pick_up_item(Stream *stream, Message *message) {
    PickUpItemMessage *fields = &message->pick_up_item;
    stream_varint(stream, &fields->ground_item_id);
}

static void bank_deposit(Stream *stream, Message *message) {
    BankDepositMessage *fields = &message->bank_deposit;
    stream_varint(stream, &fields->item);
    stream_varint(stream, &fields->quantity);
}

static void bank_withdraw(Stream *stream, Message *message) {
    BankWithdrawMessage *fields = &message->bank_withdraw;
    stream_varint(stream, &fields->item);
    stream_varint(stream, &fields->quantity);
}

static void use_door(Stream *stream, Message *message) {
    UseDoorMessage *fields = &message->use_door;
    stream_varint(stream, &fields->fixture_id);
}

static void chat(Stream *stream, Message *message) {
    ChatMessage *fields = &message->chat;
    stream_text(stream, &fields->text, CHAT_LENGTH_MAX);
}

static void equip_cosmetic(Stream *stream, Message *message) {
    EquipCosmeticMessage *fields = &message->equip_cosmetic;
    stream_varint(stream, &fields->cosmetic);
}

static void toggle_cosmetic(Stream *stream, Message *message) {
    ToggleCosmeticMessage *fields = &message->toggle_cosmetic;
    stream_varint(stream, &fields->cosmetic);
}

static void detach_cosmetic(Stream *stream, Message *message) {
    DetachCosmeticMessage *fields = &message->detach_cosmetic;
    stream_varint(stream, &fields->cosmetic);
}

static void detach_all_cosmetics(Stream *stream, Message *message) {
    DetachAllCosmeticsMessage *fields = &message->detach_all_cosmetics;
    stream_text(stream, &fields->slot, WORD_LENGTH_MAX);
}

static void set_cosmetics(Stream *stream, Message *message) {
    SetCosmeticsMessage *fields = &message->set_cosmetics;
    cosmetic_list_serialize(stream, &fields->cosmetics);
}

static void set_appearance(Stream *stream, Message *message) {
    SetAppearanceMessage *fields = &message->set_appearance;
    appearance_serialize(stream, &fields->appearance);
}

static const MessageSpec SPECS[] = {
    {MESSAGE_RESOURCE_GATHER, "resourceGather", FROM_CLIENT, resource_gather},
    {MESSAGE_STOP_GATHERING, "stopGathering", FROM_CLIENT, NULL},
    {MESSAGE_EQUIP_ITEM, "equipItem", FROM_CLIENT, equip_item},
    {MESSAGE_UNEQUIP_ITEM, "unequipItem", FROM_CLIENT, unequip_item},
    {MESSAGE_DROP_ITEM, "dropItem", FROM_CLIENT, drop_item},
    {MESSAGE_PICK_UP_ITEM, "pickUpItem", FROM_CLIENT, pick_up_item},
    {MESSAGE_BANK_DEPOSIT, "bankDeposit", FROM_CLIENT, bank_deposit},
    {MESSAGE_BANK_DEPOSIT_ALL, "bankDepositAll", FROM_CLIENT, NULL},
    {MESSAGE_BANK_WITHDRAW, "bankWithdraw", FROM_CLIENT, bank_withdraw},
    {MESSAGE_USE_DOOR, "useDoor", FROM_CLIENT, use_door},
    {MESSAGE_CHAT, "chat", FROM_CLIENT, chat},
    {MESSAGE_EQUIP_COSMETIC, "equipCosmetic", FROM_CLIENT, equip_cosmetic},
    {MESSAGE_TOGGLE_COSMETIC, "toggleCosmetic", FROM_CLIENT, toggle_cosmetic},
    {MESSAGE_DETACH_COSMETIC, "detachCosmetic", FROM_CLIENT, detach_cosmetic},
    {MESSAGE_DETACH_ALL_COSMETICS, "detachAllCosmetics", FROM_CLIENT, detach_all_cosmetics},
    {MESSAGE_SET_COSMETICS, "setCosmetics", FROM_CLIENT, set_cosmetics},
    {MESSAGE_SET_APPEARANCE, "setAppearance", FROM_CLIENT, set_appearance},
};

const MessageGroup REQUESTS_MESSAGES = {SPECS, COUNT_OF(SPECS)};
