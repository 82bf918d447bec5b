// What a player's viewers are sent of them: an entry with the root and the newest pose, and the
// state of loss and Drawn.
#pragma once

#include "server/relay/state.h"

void feed_move(Relay *relay, Player *player, uint16_t yaw, bool jumped);
void feed_pose(Relay *relay, Player *player, const StoredPose *pose);
void feed_lose_body(Relay *relay, Player *player, BodyStatus why, uint32_t sequence);
void feed_hand_state(Relay *relay, Player *player, const GatherHandPose *hands, uint32_t sequence);

// Repeats the entry, notices silence and lets out state, as each falls due.
void feed_upkeep(Relay *relay, Player *player);

// Wakes the viewers of everyone who changed. A move and a pose that came together leave together.
void feed_publish(Relay *relay);

bool feed_is_lost(const Player *player);

// Whether a new viewer needs to be sent the state.
bool feed_has_state(const Player *player);
void feed_write_state(const Player *player, Stream *records);

// Encodes the entry, and returns its size. A change empties the fine one, but the coarse one is
// costly, and stands until someone needs a newer.
size_t feed_encode(Relay *relay, uint16_t slot, PoseDetail detail);

static inline Entry *feed_entry(const Relay *relay, uint16_t slot, PoseDetail detail) {
    return &relay->entries[detail * SLOT_SET_SIZE + slot];
}
