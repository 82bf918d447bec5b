// Every message but the poses, and how one becomes a record. docs/protocol.md has the bytes.
//
// Later releases add types, and fields at the end of a message; they change nothing.
#pragma once

#include "protocol/messages/belongings.h"
#include "protocol/messages/catalog.h"
#include "protocol/messages/players.h"
#include "protocol/messages/requests.h"
#include "protocol/messages/scenery.h"
#include "protocol/messages/session.h"
#include "protocol/record.h"

typedef enum {
    // session.h
    MESSAGE_LOGIN = 1,
    MESSAGE_WELCOME = 2,
    MESSAGE_DISCONNECTED = 3,
    MESSAGE_SERVER_SETTINGS = 4,
    MESSAGE_SYNCED = 5,
    MESSAGE_NOTICE = 6,
    MESSAGE_CLOCK_PING = 7,
    MESSAGE_CLOCK_PONG = 8,
    MESSAGE_LANE_PROBE = 9,
    MESSAGE_LANE_ECHO = 10,
    MESSAGE_MOVE = 11,
    MESSAGE_MOVE_ACK = 12,
    MESSAGE_PLACED = 13,
    MESSAGE_REQUEST_REFUSED = 14,

    // requests.h
    MESSAGE_RESOURCE_GATHER = 64,
    MESSAGE_STOP_GATHERING = 65,
    MESSAGE_EQUIP_ITEM = 66,
    MESSAGE_UNEQUIP_ITEM = 67,
    MESSAGE_DROP_ITEM = 68,
    MESSAGE_PICK_UP_ITEM = 69,
    MESSAGE_BANK_DEPOSIT = 70,
    MESSAGE_BANK_DEPOSIT_ALL = 71,
    MESSAGE_BANK_WITHDRAW = 72,
    MESSAGE_USE_DOOR = 73,
    MESSAGE_CHAT = 74,
    MESSAGE_EQUIP_COSMETIC = 75,
    MESSAGE_TOGGLE_COSMETIC = 76,
    MESSAGE_DETACH_COSMETIC = 77,
    MESSAGE_DETACH_ALL_COSMETICS = 78,
    MESSAGE_SET_COSMETICS = 79,
    MESSAGE_SET_APPEARANCE = 80,

    // catalog.h
    MESSAGE_SLOT_DEFINED = 96,
    MESSAGE_SKILL_DEFINED = 97,
    MESSAGE_SPACE_DEFINED = 98,
    MESSAGE_ITEM_DEFINED = 99,
    MESSAGE_KIND_DEFINED = 100,
    MESSAGE_COSMETIC_DEFINED = 101,

    // players.h
    MESSAGE_PLAYER_ENTERED = 112,
    MESSAGE_PLAYER_LEFT = 113,
    MESSAGE_PLAYER_TELEPORTED = 114,
    MESSAGE_PLAYER_UPDATED = 115,
    MESSAGE_EQUIPMENT_UPDATED = 116,
    MESSAGE_COSMETICS_UPDATED = 117,
    MESSAGE_GATHERING_TOOL_SHOW = 118,
    MESSAGE_GATHERING_TOOL_HIDE = 119,
    MESSAGE_CHAT_HEARD = 120,
    MESSAGE_LEVEL_GAINED = 121,

    // scenery.h
    MESSAGE_RESOURCE_ENTERED = 128,
    MESSAGE_RESOURCE_MOVED = 129,
    MESSAGE_RESOURCE_LEFT = 130,
    MESSAGE_RESOURCE_DEPLETED = 131,
    MESSAGE_RESOURCE_RESPAWNED = 132,
    MESSAGE_GROUND_ITEM_ENTERED = 133,
    MESSAGE_GROUND_ITEM_LEFT = 134,
    MESSAGE_FIXTURE_ENTERED = 135,
    MESSAGE_FIXTURE_LEFT = 136,

    // belongings.h
    MESSAGE_BAG_UPDATED = 160,
    MESSAGE_BANK_UPDATED = 161,
    MESSAGE_SKILL_UPDATED = 162,
    MESSAGE_COSMETIC_OWNED = 163,
    MESSAGE_GATHERING_STARTED = 164,
    MESSAGE_GATHERING_STOPPED = 165,
    MESSAGE_ITEM_GAINED = 166,
    MESSAGE_XP_GAINED = 167,
    MESSAGE_SWING_LANDED = 168,
} MessageType;

// A message borrows its strings.
typedef struct {
    MessageType type;
    union {
        LoginMessage login;
        WelcomeMessage welcome;
        DisconnectedMessage disconnected;
        ServerSettingsMessage server_settings;
        NoticeMessage notice;
        ClockPingMessage clock_ping;
        ClockPongMessage clock_pong;
        LaneProbeMessage lane_probe;
        LaneEchoMessage lane_echo;
        MoveMessage move;
        MoveAckMessage move_ack;
        PlacedMessage placed;
        RequestRefusedMessage request_refused;

        ResourceGatherMessage resource_gather;
        EquipItemMessage equip_item;
        UnequipItemMessage unequip_item;
        DropItemMessage drop_item;
        PickUpItemMessage pick_up_item;
        BankDepositMessage bank_deposit;
        BankWithdrawMessage bank_withdraw;
        UseDoorMessage use_door;
        ChatMessage chat;
        EquipCosmeticMessage equip_cosmetic;
        ToggleCosmeticMessage toggle_cosmetic;
        DetachCosmeticMessage detach_cosmetic;
        DetachAllCosmeticsMessage detach_all_cosmetics;
        SetCosmeticsMessage set_cosmetics;
        SetAppearanceMessage set_appearance;

        SlotDefinedMessage slot_defined;
        SkillDefinedMessage skill_defined;
        SpaceDefinedMessage space_defined;
        ItemDefinedMessage item_defined;
        KindDefinedMessage kind_defined;
        CosmeticDefinedMessage cosmetic_defined;

        PlayerEnteredMessage player_entered;
        PlayerLeftMessage player_left;
        PlayerTeleportedMessage player_teleported;
        PlayerUpdatedMessage player_updated;
        EquipmentUpdatedMessage equipment_updated;
        CosmeticsUpdatedMessage cosmetics_updated;
        GatheringToolShowMessage gathering_tool_show;
        GatheringToolHideMessage gathering_tool_hide;
        ChatHeardMessage chat_heard;
        LevelGainedMessage level_gained;

        ResourceEnteredMessage resource_entered;
        ResourceMovedMessage resource_moved;
        ResourceLeftMessage resource_left;
        ResourceDepletedMessage resource_depleted;
        ResourceRespawnedMessage resource_respawned;
        GroundItemEnteredMessage ground_item_entered;
        GroundItemLeftMessage ground_item_left;
        FixtureEnteredMessage fixture_entered;
        FixtureLeftMessage fixture_left;

        BagUpdatedMessage bag_updated;
        BankUpdatedMessage bank_updated;
        SkillUpdatedMessage skill_updated;
        CosmeticOwnedMessage cosmetic_owned;
        GatheringStartedMessage gathering_started;
        GatheringStoppedMessage gathering_stopped;
        ItemGainedMessage item_gained;
        XpGainedMessage xp_gained;
        SwingLandedMessage swing_landed;
    };
} Message;

typedef enum {
    FROM_CLIENT,
    FROM_SERVER
} MessageSender;

// Holds the strings of a message that was read.
typedef struct {
    char text[RECORD_SIZE_MAX];
    uint32_t passed_max; // of a malformed one: the limit that a text or a list is over, or 0
} MessageText;

typedef enum {
    MESSAGE_READ_OK,
    MESSAGE_READ_UNKNOWN, // no such message from that sender: skip it
    MESSAGE_READ_MALFORMED
} MessageReadResult;

MessageReadResult message_read(const Record *record, MessageSender sender, Message *message,
                               MessageText *text);

// Appends the message as one record. The stream fails if it does not fit, or if a field is out of
// its bounds.
void message_write(Stream *packet, const Message *message);

// As in the protocol's manual, such as "equipItem"; NULL for an unknown type.
const char *message_name(uint32_t type);
