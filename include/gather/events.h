// What happened during the last poll, in order. Skip the types that you do not know.
//
// Whatever has entered will leave: when a connection ends, each thing in view has its LEFT event,
// and the player's own tool is hidden, ahead of GATHER_EVENT_DISCONNECTED.
#ifndef GATHER_EVENTS_H
#define GATHER_EVENTS_H

#include "gather/objects.h"
#include "gather/pose.h"
#include "gather/world.h"

#ifdef __cplusplus
extern "C" {
#endif

// Beside each type are the fields that it sets. The others are zero, NULL or the empty string.
typedef enum GatherEventType {
    GATHER_EVENT_JOINED = 1,       // player_id, text: the account's name
    GATHER_EVENT_SYNCED = 2,       // the state is now GATHER_STATE_SYNCED
    GATHER_EVENT_DISCONNECTED = 3, // reason, text, retry_ms
    GATHER_EVENT_SETTINGS = 4,     // session
    GATHER_EVENT_CATALOG = 5,      // entries were added or changed
    GATHER_EVENT_NOTICE = 6,       // reason: the topic, text
    GATHER_EVENT_PLACED = 7,  // reason: join, teleport, door or correction; space, position, yaw
    GATHER_EVENT_REFUSED = 8, // request, reason, text
    GATHER_EVENT_STATUS = 9,  // player_id, text: a line for the log, every 10 s for each body
    GATHER_EVENT_DONE = 10,   // request: one with an id has been carried out, and is on disk
    // text: the world that the player is sent to. The connection ends with the reason "transfer",
    // and the client joins that world. If it cannot, it joins this one again, and then has
    // GATHER_EVENT_REFUSED for the request "transfer".
    GATHER_EVENT_TRANSFER = 11,

    // Each of these sets player_id. Those from UPDATED on are also sent about the player at this
    // end.
    GATHER_EVENT_PLAYER_ENTERED = 20,    // player
    GATHER_EVENT_PLAYER_LEFT = 21,       // player
    GATHER_EVENT_PLAYER_MOVED = 22,      // position, yaw; only with GATHER_POSES_ANNOUNCE
    GATHER_EVENT_PLAYER_TELEPORTED = 23, // position, yaw
    GATHER_EVENT_PLAYER_UPDATED = 24,    // player: their name or appearance
    GATHER_EVENT_EQUIPMENT = 25,         // player
    GATHER_EVENT_COSMETICS = 26,         // player
    GATHER_EVENT_TOOL_SHOWN = 27,        // item, slot, resource_id
    GATHER_EVENT_TOOL_HIDDEN = 28,       // slot
    GATHER_EVENT_CHAT = 29,              // text; player_id is 0 for the server
    GATHER_EVENT_LEVEL_GAINED = 30,      // skill, level

    // Each of these sets player_id. The last two come only with GATHER_POSES_ANNOUNCE.
    GATHER_EVENT_BODY_LOST = 40, // sequence
    GATHER_EVENT_DRAWN = 41,     // drawn: it has changed
    GATHER_EVENT_BODY_POSE = 42, // body, sequence, time_ms
    GATHER_EVENT_HAND_POSE = 43, // hands, drawn

    // Trade. `sequence` is the revision, and gather_trade has the offers.
    GATHER_EVENT_TRADE_REQUESTED = 100, // player_id: who asks
    GATHER_EVENT_TRADE_OPENED = 101,    // player_id: the other player; sequence
    GATHER_EVENT_TRADE_UPDATED = 102,   // player_id: the other player; sequence
    GATHER_EVENT_TRADE_ACCEPTED = 103,  // player_id: who accepted; sequence
    GATHER_EVENT_TRADE_CLOSED = 104,    // reason; player_id: whom it is about, or 0

    GATHER_EVENT_CALL_RESULT = 130, // text: the call's name; json: what it returned

    // Each of these sets resource and resource_id.
    GATHER_EVENT_RESOURCE_ENTERED = 50,
    GATHER_EVENT_RESOURCE_LEFT = 51,
    GATHER_EVENT_RESOURCE_MOVED = 52,
    GATHER_EVENT_RESOURCE_DEPLETED = 53,
    GATHER_EVENT_RESOURCE_RESPAWNED = 54,

    GATHER_EVENT_GROUND_ITEM_ENTERED = 60, // ground_item
    GATHER_EVENT_GROUND_ITEM_LEFT = 61,    // ground_item
    GATHER_EVENT_FIXTURE_ENTERED = 62,     // fixture
    GATHER_EVENT_FIXTURE_LEFT = 63,        // fixture

    // Crafting and shops; see gather/economy.h.
    GATHER_EVENT_CRAFTING_STARTED = 80, // recipe, quantity: how many makings
    GATHER_EVENT_CRAFTING_STOPPED = 81, // reason: "done" after the last
    GATHER_EVENT_CRAFTING_FAILED = 82,  // recipe: one making went wrong
    GATHER_EVENT_SHOP_OPENED = 83,      // a SHOP_STOCK for each ware follows
    GATHER_EVENT_SHOP_STOCK = 84,       // item, quantity: how many are left, if it is limited
    GATHER_EVENT_SHOP_CLOSED = 85,      // reason

    // Each of these sets object, and player_id to its owner or 0.
    GATHER_EVENT_OBJECT_ENTERED = 160,
    GATHER_EVENT_OBJECT_LEFT = 161,
    GATHER_EVENT_OBJECT_OWNED = 162, // it was grabbed, thrown or released
    GATHER_EVENT_OBJECT_MOVED = 163,
    GATHER_EVENT_OBJECT_OFFERED = 164, // to the player at this end

    // See gather/social.h. Each of these sets player_id.
    GATHER_EVENT_GAME_MESSAGE = 170, // reason: the topic, json; player_id is 0 for the server
    GATHER_EVENT_BLOCK = 171,        // text: their name; quantity: 1, or 0 if it was lifted
    GATHER_EVENT_REPORTED = 172,     // sequence: the report's id

    // The player's own. What these report is on the server's disk.
    GATHER_EVENT_BAG = 70,               // slot: the place in the bag; item, quantity
    GATHER_EVENT_BANK = 71,              // item, quantity: all that is there now
    GATHER_EVENT_SKILL = 72,             // skill, level, xp: the total
    GATHER_EVENT_COSMETIC_OWNED = 73,    // cosmetic; quantity: 1, or 0 if it was taken away
    GATHER_EVENT_GATHERING_STARTED = 74, // resource_id
    GATHER_EVENT_GATHERING_STOPPED = 75, // reason
    GATHER_EVENT_ITEM_GAINED = 76,       // item, quantity
    GATHER_EVENT_XP_GAINED = 77,         // skill, xp: the amount gained
    GATHER_EVENT_SWING_LANDED = 78,      // resource_id

    GATHER_EVENT_VOICE_STATE = 140 // gather_voice_state has changed
} GatherEventType;

typedef struct GatherEvent {
    uint32_t size;
    GatherEventType type;
    uint32_t player_id;
    uint32_t resource_id;
    uint32_t item;
    uint32_t quantity;
    uint32_t slot;
    uint32_t skill;
    uint32_t level;
    uint32_t cosmetic;
    uint32_t space;
    uint32_t sequence;
    uint32_t time_ms;  // of the capture, on the server's pose clock
    uint32_t retry_ms; // until the client connects again; 0 if it will not
    bool drawn;
    float yaw;
    double position[3];
    double xp;
    const char *request; // the name of a message, such as "equipItem"
    const char *reason;  // a stable word, for programs
    const char *text;    // for people
    // Copies, as things stood just after the event. For what has left, as it last stood.
    const GatherSession *session;
    const GatherPlayer *player;
    const GatherResource *resource;
    const GatherGroundItem *ground_item;
    const GatherFixture *fixture;
    const GatherBodyPose *body;
    const GatherHandPose *hands;
    uint32_t request_id; // of the request that this answers, if gather_set_request_id gave it one
    const char *json;    // a game's own data, or NULL
    uint32_t recipe;
    const GatherObject *object;
} GatherEvent;

GATHER_API uint32_t gather_event_count(const GatherClient *client);

// NULL past the last.
GATHER_API const GatherEvent *gather_event(const GatherClient *client, uint32_t index);

#ifdef __cplusplus
}
#endif

#endif
