// Passes what each player streams to the players near them. It has three parts: interest/ decides
// who sees whom, streams/ checks and encodes what a player sends, and scheduler/ fills each
// receiver's datagrams from the streams, within a budget.
//
// Players are known here by their slots.
#pragma once

#include "protocol/objects.h"
#include "protocol/reach.h"
#include "protocol/record.h"
#include "protocol/root.h"
#include "server/relay/context.h"
#include "server/relay/status.h"
#include "server/relay/streams/voice/seat.h"

typedef struct Relay Relay;

typedef struct {
    RelayRules rules;
    RelayCallbacks callbacks;
} RelayDef;

Relay *relay_create(const RelayDef *def);
void relay_destroy(Relay *relay);

void relay_set_rules(Relay *relay, const RelayRules *rules);

// Every other call takes place at this time. The pose clock is this, in milliseconds.
void relay_set_time(Relay *relay, uint64_t now_us);

// Does a short slice of what is due, and returns when it next has work: at once, if it is behind.
uint64_t relay_update(Relay *relay);

void relay_join(Relay *relay, uint16_t slot, uint32_t player_id, uint32_t space, Root root);

// Everyone who saw the player is told, before this returns.
void relay_leave(Relay *relay, uint16_t slot);

void relay_move(Relay *relay, uint16_t slot, uint32_t space, Root root, bool jumped);

// While hidden, the subject is out of range as far as the viewer can tell, and no stream carries
// anything from the one to the other. It holds one way, until either leaves. Called right after
// relay_join, it comes before any announcement.
void relay_set_hidden(Relay *relay, uint16_t viewer, uint16_t subject, bool hidden);

// It holds until the player leaves.
void relay_seat_voice(Relay *relay, uint16_t slot, VoiceSeat seat);
VoiceCounters relay_voice_counters(const Relay *relay);

// Whether a player who joined has been told of everyone in range.
bool relay_is_synced(const Relay *relay, uint16_t slot);

// Writes the slots of those to whom the player is announced, fewer than PEERS_MAX, and returns how
// many.
size_t relay_viewers(const Relay *relay, uint16_t slot, uint16_t *viewers);

// A hint: a record will soon come from this slot, which need not have joined.
void relay_prefetch(const Relay *relay, uint16_t slot);

// Hands a record of the relay's range to the stream that owns its type. Returns whether it was a
// new pose that passed every check.
bool relay_receive(Relay *relay, uint16_t slot, const Record *record);

// Sends a record of up to UNRELIABLE_MESSAGE_SIZE_MAX bytes in one of the viewer's next bursts.
void relay_post(Relay *relay, uint16_t viewer, const uint8_t *record, size_t size);

// Passes a move that the game has checked to those who see the object's owner.
void relay_move_object(Relay *relay, uint16_t owner, const ObjectMovedMessage *moved);

// From the player's newest pose. Returns false while they are not tracked.
bool relay_reach(const Relay *relay, uint16_t slot, Reach *reach);

RelayCounters relay_counters(const Relay *relay);
RelayPlayerStatus relay_player_status(const Relay *relay, uint16_t slot);

// "legacy", "notOwner" and so on.
const char *relay_refusal_word(PoseRefusal refusal);
