// Every message but the poses, and how one becomes a record. docs/protocol.md has the bytes, and
// docs/architecture.md says how to add a message.
//
// Later releases add types, and fields at the end of a message; they change nothing.
#pragma once

#include "protocol/economy.h"
#include "protocol/field.h"
#include "protocol/limits.h"
#include "protocol/objects.h"
#include "protocol/record.h"
#include "protocol/seal.h"

typedef enum {
    // The connection: joining, leaving, the clock, the lane and the player's own place.
    MESSAGE_LOGIN = 1,
    MESSAGE_WELCOME = 2,
    MESSAGE_DISCONNECTED = 3,
    MESSAGE_SERVER_SETTINGS = 4,
    MESSAGE_SYNCED = 5, // the player has their own state, and what was in range when they joined
    MESSAGE_NOTICE = 6,
    MESSAGE_CLOCK_PING = 7,
    MESSAGE_CLOCK_PONG = 8,
    MESSAGE_LANE_PROBE = 9,
    MESSAGE_LANE_ECHO = 10,
    MESSAGE_MOVE = 11,
    MESSAGE_MOVE_ACK = 12,
    MESSAGE_PLACED = 13,
    MESSAGE_REQUEST_REFUSED = 14,
    MESSAGE_REQUEST_DONE = 15,
    MESSAGE_TRANSFER = 16,

    // 32 to 63 are the records of protocol/pose.

    // Requests: what a player asks of the game.
    MESSAGE_RESOURCE_GATHER = 64,
    MESSAGE_STOP_GATHERING = 65,
    MESSAGE_EQUIP_ITEM = 66,
    MESSAGE_UNEQUIP_ITEM = 67,
    MESSAGE_DROP_ITEM = 68,
    MESSAGE_PICK_UP_ITEM = 69,
    MESSAGE_BANK_DEPOSIT = 70,
    MESSAGE_BANK_DEPOSIT_ALL = 71, // everything in the bag but tools and bait
    MESSAGE_BANK_WITHDRAW = 72,
    MESSAGE_USE_DOOR = 73,
    MESSAGE_CHAT = 74,
    MESSAGE_EQUIP_COSMETIC = 75,
    MESSAGE_TOGGLE_COSMETIC = 76,
    MESSAGE_DETACH_COSMETIC = 77,
    MESSAGE_DETACH_ALL_COSMETICS = 78,
    MESSAGE_SET_COSMETICS = 79,
    MESSAGE_SET_APPEARANCE = 80,
    MESSAGE_CRAFT = 81,
    MESSAGE_STOP_CRAFTING = 82,
    MESSAGE_SHOP_BUY = 83,
    MESSAGE_SHOP_SELL = 84,
    MESSAGE_SHOP_OPEN = 85,
    MESSAGE_SHOP_CLOSE = 86,

    // The catalog, which gives content its numbers. They start at 1, and only grow across a reload.
    MESSAGE_SLOT_DEFINED = 96,
    MESSAGE_SKILL_DEFINED = 97,
    MESSAGE_SPACE_DEFINED = 98,
    MESSAGE_ITEM_DEFINED = 99,
    MESSAGE_KIND_DEFINED = 100,
    MESSAGE_COSMETIC_DEFINED = 101,
    MESSAGE_GAME_DEFINED = 102,
    MESSAGE_STATION_DEFINED = 103,
    MESSAGE_RECIPE_DEFINED = 104,

    // What everyone in range learns of a player. All but entering and leaving go to the player too.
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

    // Entities: the resources, ground items and fixtures in range.
    MESSAGE_RESOURCE_ENTERED = 128,
    MESSAGE_RESOURCE_MOVED = 129,
    MESSAGE_RESOURCE_LEFT = 130,
    MESSAGE_RESOURCE_DEPLETED = 131,
    MESSAGE_RESOURCE_RESPAWNED = 132,
    MESSAGE_GROUND_ITEM_ENTERED = 133,
    MESSAGE_GROUND_ITEM_LEFT = 134,
    MESSAGE_FIXTURE_ENTERED = 135,
    MESSAGE_FIXTURE_LEFT = 136,

    // What only the player learns of themselves. The `Updated` messages are state; the rest is
    // news.
    MESSAGE_BAG_UPDATED = 160,
    MESSAGE_BANK_UPDATED = 161,
    MESSAGE_SKILL_UPDATED = 162,
    MESSAGE_COSMETIC_OWNED = 163,
    MESSAGE_GATHERING_STARTED = 164,
    MESSAGE_GATHERING_STOPPED = 165,
    MESSAGE_ITEM_GAINED = 166,
    MESSAGE_XP_GAINED = 167,
    MESSAGE_SWING_LANDED = 168,
    MESSAGE_CRAFTING_STARTED = 169,
    MESSAGE_CRAFTING_STOPPED = 170,
    MESSAGE_CRAFTING_FAILED = 171,
    MESSAGE_SHOP_OPENED = 172,
    MESSAGE_SHOP_STOCK = 173,
    MESSAGE_SHOP_CLOSED = 174,

    // Trade: four requests, and what the two players are told.
    MESSAGE_TRADE_REQUEST = 200,
    MESSAGE_TRADE_OFFER = 201,
    MESSAGE_TRADE_ACCEPT = 202,
    MESSAGE_TRADE_CANCEL = 203,
    MESSAGE_TRADE_REQUESTED = 204,
    MESSAGE_TRADE_OPENED = 205,
    MESSAGE_TRADE_UPDATED = 206,
    MESSAGE_TRADE_ACCEPTED = 207,
    MESSAGE_TRADE_CLOSED = 208,

    // A function of the game's scripts, and what it returned.
    MESSAGE_CALL = 230,
    MESSAGE_CALL_RESULT = 231,

    MESSAGE_VOICE_STATE = 240,

    // Shared objects. Each of these begins with the object's id.
    MESSAGE_GRAB_OBJECT = 260,
    MESSAGE_MOVE_OBJECT = 261,
    MESSAGE_THROW_OBJECT = 262,
    MESSAGE_RELEASE_OBJECT = 263,
    MESSAGE_OFFER_OBJECT = 264,
    MESSAGE_OBJECT_ENTERED = 265,
    MESSAGE_OBJECT_OWNED = 266,
    MESSAGE_OBJECT_MOVED = 267,
    MESSAGE_OBJECT_OFFERED = 268,
    MESSAGE_OBJECT_LEFT = 269,

    // Between players: a game's own messages, blocks and reports.
    MESSAGE_GAME_MESSAGE = 272,
    MESSAGE_GAME_MESSAGE_HEARD = 273,
    MESSAGE_BLOCK = 274,
    MESSAGE_UNBLOCK = 275,
    MESSAGE_BLOCK_UPDATED = 276,
    MESSAGE_REPORT = 277,
    MESSAGE_REPORT_FILED = 278,
    MESSAGE_TRAVEL_WITH = 279,
} MessageType;

enum {
    MESSAGE_TYPE_LIMIT = 512,    // every type is below it
    MESSAGE_HAS_ID = 8192,       // added to a record's type if its body starts with a request id
    CATALOG_NUMBER_MAX = 1048576 // in each table
};

// --- Parts that several messages have. ---

enum {
    FEATURE_LANE = 1,
    FEATURE_LANE_AES = 2 // AES-256-GCM on the lane, in place of ChaCha20-Poly1305
};

typedef struct {
    const char *avatar; // an id that means something to the game
    uint16_t height_mm;
    bool left_handed;
} Appearance;

typedef struct {
    uint32_t slot;
    uint32_t item;
    uint32_t quantity;
} EquippedItem;

// The equipment slots that hold something. A two-handed weapon is listed once, in the weapon slot.
typedef struct {
    uint32_t count;
    EquippedItem items[EQUIPMENT_SLOTS_MAX];
} Equipment;

typedef struct {
    uint32_t count;
    uint32_t cosmetics[COSMETICS_WORN_MAX];
} CosmeticList;

typedef struct {
    uint32_t item;
    uint32_t quantity;
} OfferedItem;

typedef struct {
    uint32_t count;
    OfferedItem items[TRADE_OFFER_MAX];
} TradeOffer;

// --- The messages that code passes around by themselves. The others are declared in Message. ---

// The first encrypted message.
typedef struct {
    const char *name;
    const char *password;
    const char *invite;
    uint32_t features; // FEATURE_* that the client has
    Appearance appearance;
} LoginMessage;

// The answer to a login, once the account is on disk. The world's state follows, up to `synced`.
typedef struct {
    uint32_t player_id;
    uint16_t slot;    // names this connection in its datagrams
    const char *name; // the account's, which may not be the one asked for
    const char *server_name;
    uint32_t features; // FEATURE_* that both ends have
    uint64_t time_us;  // the server's clock
    DatagramKeys keys;
    const char *world; // its name among those that share a database; else NULL
} WelcomeMessage;

enum {
    WORLD_KEY_SIZE = 32
};

// In a world's address, it stands for the host by which the client reached this one.
#define WORLD_ANY_HOST "0.0.0.0"

// The player is to go on in another world. The connection ends behind it.
typedef struct {
    const char *world;
    const char *address; // HOST:PORT, or the URL of its WebSocket for a client that came by one
    uint8_t key[WORLD_KEY_SIZE];
} TransferMessage;

// On joining, and on every change.
typedef struct {
    bool use_legacy_hand_pose;
    uint32_t tick_ms;
    float view_range_m;
    float speed_max_m_per_s;
    float hop_max_m; // the longest single move, after standing still
} ServerSettingsMessage;

// Repeated until it is acknowledged.
typedef struct {
    uint16_t sequence;  // rises with each new move, and wraps
    uint16_t placement; // of the last `placed` that the client has seen
    Root root;
} MoveMessage;

// The server has put the player here. Moves that name an earlier placement are ignored.
typedef struct {
    uint16_t placement;
    const char *cause; // join, teleport, door or correction
    uint32_t space;
    Root root;
} PlacedMessage;

typedef struct {
    const char *request; // the name of the message
    const char *reason;
    const char *message;
} RequestRefusedMessage;

typedef struct {
    uint32_t item;
    const char *id;
    const char *name;
    const char *type; // as content has it: weapon, tool, resource...
    const char *weapon_type;
    const char *tool_category; // hatchet, pickaxe...; empty if it is no tool
    uint32_t slot;             // 0 if it cannot be equipped
    bool two_handed;
    uint32_t stack_max;
    const char *model;
    const char *equipped_model;
    const char *icon;
    uint32_t value; // to a shop; 0 if none would buy it
    bool tradeable;
    const char *fields; // the maker's own, as a JSON object; or empty
    bool gathered;
} ItemDefinedMessage;

// A kind of resource.
typedef struct {
    uint32_t kind;
    const char *id;
    const char *name;
    const char *type; // as content has it: tree, ore, fishing_spot...
    uint32_t skill;
    uint32_t level;
    const char *tool; // a category, an item's id, or empty
    bool accepts_swings;
    const char *model;
    const char *depleted_model;
    float scale;
    float depleted_scale;
    const char *fields; // as an item's
} KindDefinedMessage;

// The game's own numbers.
typedef struct {
    uint32_t bag_size;
    uint32_t level_count;
    uint32_t level_xp_tenths[LEVELS_MAX]; // the least experience of each, from level 1
    uint32_t cosmetic_slot_count;
    const char *cosmetic_slots[COSMETIC_SLOTS_MAX];
} GameDefinedMessage;

// Their equipment, cosmetics, tool and pose state follow, where they have any.
typedef struct {
    uint32_t player_id;
    uint16_t slot;
    uint8_t generation;
    const char *name;
    Root root;
    Appearance appearance;
} PlayerEnteredMessage;

typedef struct {
    uint32_t player_id;
    uint32_t item;
    uint32_t slot;
    uint32_t resource_id;
} GatheringToolShowMessage;

typedef struct {
    uint32_t resource_id;
    uint32_t kind;
    Position position;
    bool depleted;
} ResourceEnteredMessage;

typedef struct {
    uint32_t ground_item_id;
    uint32_t item;
    uint32_t quantity;
    Position position;
} GroundItemEnteredMessage;

typedef struct {
    uint32_t fixture_id;
    const char *type; // bank, door, store, or the id of a kind of station
    const char *name;
    Position position;
    uint32_t leads_to; // a door's space
} FixtureEnteredMessage;

typedef struct {
    uint32_t index; // from 0
    uint32_t item;  // 0 when it is empty
    uint32_t quantity;
} BagUpdatedMessage;

typedef struct {
    uint32_t item;
    uint32_t quantity; // 0 when none is left
} BankUpdatedMessage;

typedef struct {
    uint32_t skill;
    uint32_t level;
    uint32_t xp_tenths;
} SkillUpdatedMessage;

typedef struct {
    const char *topic;
    const char *data; // JSON
    const char *to;   // server, near, or a player's id in decimal
    bool is_reliable;
} GameMessageRequest;

// A message borrows its strings. Items, equipment slots, skills and the like are numbers from the
// catalog.
typedef struct {
    MessageType type;
    union {
        // --- The connection. ---

        LoginMessage login;
        WelcomeMessage welcome;
        TransferMessage transfer;
        struct {
            uint32_t player_id; // 0 for nobody
        } travel_with;
        // The last message of a connection.
        struct {
            const char *reason;
            const char *message;
        } disconnected;
        ServerSettingsMessage server_settings;
        // Words from the server that are not chat.
        struct {
            const char *topic;
            const char *text;
        } notice;
        struct {
            bool muted;
            bool on_stage;
            const char *party;
        } voice_state;
        struct {
            uint64_t client_time_us;
        } clock_ping;
        struct {
            uint64_t client_time_us;
            uint64_t time_us; // the server's clock
        } clock_pong;
        // Sent on the lane. It proves the way back by repeating the last token that came that way.
        struct {
            uint64_t token; // 0 before the first
        } lane_probe;
        // The answer to a probe, sent on the lane to where the probe came from.
        struct {
            uint64_t token;
        } lane_echo;
        MoveMessage move;
        // The server has dealt with this move, whether it took it or not.
        struct {
            uint16_t sequence;
        } move_ack;
        PlacedMessage placed;
        RequestRefusedMessage request_refused;
        // The end of a request that had an id, and neither a refusal nor a result of its own.
        struct {
            const char *request;
        } request_done;
        struct {
            const char *name;
            const char *args; // JSON
        } call;
        struct {
            const char *name;
            const char *result; // JSON
        } call_result;

        // --- Requests. ---

        struct {
            uint32_t resource_id;
        } resource_gather;
        struct {
            uint32_t item;
        } equip_item;
        struct {
            uint32_t slot;
        } unequip_item;
        struct {
            uint32_t item;
            uint32_t quantity;
        } drop_item;
        struct {
            uint32_t ground_item_id;
        } pick_up_item;
        // At the nearest bank in reach.
        struct {
            uint32_t item;
            uint32_t quantity;
        } bank_deposit;
        struct {
            uint32_t item;
            uint32_t quantity;
        } bank_withdraw;
        struct {
            uint32_t fixture_id;
        } use_door;
        struct {
            const char *text;
        } chat;
        struct {
            uint32_t cosmetic;
        } equip_cosmetic;
        struct {
            uint32_t cosmetic;
        } toggle_cosmetic;
        struct {
            uint32_t cosmetic;
        } detach_cosmetic;
        struct {
            const char *slot; // empty for every slot
        } detach_all_cosmetics;
        // Replaces all that is worn, or nothing.
        struct {
            CosmeticList cosmetics;
        } set_cosmetics;
        struct {
            Appearance appearance;
        } set_appearance;
        struct {
            uint32_t recipe;
            uint32_t count;
        } craft;
        ShopOrderMessage shop_order;
        struct {
            uint32_t fixture_id;
        } shop_open;

        // --- The catalog. ---

        struct {
            uint32_t slot;
            const char *id;
        } slot_defined;
        struct {
            uint32_t skill;
            const char *id;
        } skill_defined;
        struct {
            uint32_t space;
            const char *id;
            const char *name;
            Position min;
            Position max;
            const char *collision_mesh; // both are NULL where a record has neither
            const char *scene;
        } space_defined;
        ItemDefinedMessage item_defined;
        KindDefinedMessage kind_defined;
        GameDefinedMessage game_defined;
        struct {
            uint32_t cosmetic;
            const char *id;
            const char *name;
            const char *slot;
            const char *model;
            bool free_for_all;
        } cosmetic_defined;
        StationDefinedMessage station_defined;
        RecipeDefinedMessage recipe_defined;

        // --- Players. ---

        PlayerEnteredMessage player_entered;
        struct {
            uint32_t player_id;
        } player_left;
        // To those who still see the player afterwards.
        struct {
            uint32_t player_id;
            uint8_t generation;
            Root root;
        } player_teleported;
        struct {
            uint32_t player_id;
            const char *name;
            Appearance appearance;
        } player_updated;
        // The whole of it.
        struct {
            uint32_t player_id;
            Equipment equipment;
        } equipment_updated;
        // All that is worn.
        struct {
            uint32_t player_id;
            CosmeticList cosmetics;
        } cosmetics_updated;
        GatheringToolShowMessage gathering_tool_show;
        struct {
            uint32_t player_id;
            uint32_t slot;
        } gathering_tool_hide;
        struct {
            uint32_t player_id; // 0 for the server itself
            const char *text;
        } chat_heard;
        struct {
            uint32_t player_id;
            uint32_t skill;
            uint32_t level;
        } level_gained;

        // --- Entities. ---

        ResourceEnteredMessage resource_entered;
        struct {
            uint32_t resource_id;
            Position position;
        } resource_moved;
        struct {
            uint32_t resource_id;
        } resource_left;
        struct {
            uint32_t resource_id;
        } resource_depleted;
        struct {
            uint32_t resource_id;
        } resource_respawned;
        GroundItemEnteredMessage ground_item_entered;
        struct {
            uint32_t ground_item_id;
        } ground_item_left;
        FixtureEnteredMessage fixture_entered;
        struct {
            uint32_t fixture_id;
        } fixture_left;

        // --- Shared objects. ---

        struct {
            uint32_t object_id;
            uint32_t player_id; // of an offer: the other player
        } object;
        GrabObjectMessage grab_object;
        ObjectEnteredMessage object_entered;
        ObjectOwnedMessage object_owned;
        ObjectMovedMessage object_moved; // in both directions

        // --- Between players. ---

        GameMessageRequest game_message;
        struct {
            uint32_t player_id; // 0 for the server
            const char *topic;
            const char *data;
        } game_message_heard;
        struct {
            uint32_t player_id;
        } block;
        struct {
            uint32_t player_id;
            const char *name;
            bool is_blocked;
        } block_updated;
        struct {
            uint32_t player_id;
            const char *reason;
        } report;
        struct {
            uint32_t report_id;
            uint32_t player_id;
        } report_filed;

        // --- The player's own. ---

        BagUpdatedMessage bag_updated;
        BankUpdatedMessage bank_updated;
        SkillUpdatedMessage skill_updated;
        // Of a cosmetic that is not free for all.
        struct {
            uint32_t cosmetic;
            bool owned;
        } cosmetic_owned;
        struct {
            uint32_t resource_id;
        } gathering_started;
        struct {
            const char *reason;
        } gathering_stopped;
        struct {
            uint32_t item;
            uint32_t quantity;
        } item_gained;
        struct {
            uint32_t skill;
            uint32_t xp_tenths;
        } xp_gained;
        // The server took a motion for a swing at this resource.
        struct {
            uint32_t resource_id;
        } swing_landed;
        struct {
            uint32_t recipe;
            uint32_t count;
            uint32_t fixture_id; // the station, or 0
        } crafting_started;
        struct {
            const char *reason;
        } crafting_stopped;
        // One making went wrong. The session goes on.
        struct {
            uint32_t recipe;
        } crafting_failed;
        // A `shopStock` for each ware follows.
        struct {
            uint32_t fixture_id;
            uint32_t currency;
            uint32_t buyback_millionths;
        } shop_opened;
        ShopStockMessage shop_stock;
        struct {
            const char *reason;
        } shop_closed;

        // --- Trade. ---

        struct {
            uint32_t player_id;
        } trade_request, trade_requested;
        TradeOffer trade_offer;
        struct {
            uint32_t revision;
        } trade_accept;
        struct {
            uint32_t player_id; // the other player, and the one who accepted
            uint32_t revision;
        } trade_opened, trade_accepted;
        struct {
            uint32_t revision;
            TradeOffer mine;
            TradeOffer theirs;
        } trade_updated;
        struct {
            const char *reason;
            uint32_t player_id; // whom the reason is about, or 0
        } trade_closed;
    };
    // A client's own number for a request, or 0. The host repeats it in all that it sends the
    // client while it handles the request. A handler sets it only on an answer that takes the
    // place of `requestDone`.
    uint32_t request_id;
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

// Whether it is something that a player asks of the game, and not the upkeep of a connection.
bool message_is_request(uint32_t type);

// Hands the visitor each field of a message of a known type.
void message_visit(Message *message, FieldVisitor *visitor);
