// Who may be heard, and by whom: mutes, the stage and parties. It passes them on to the relay, and
// tells each player of their own.
//
// The stage and parties are kept by player, so they outlast a reconnection. They are not stored.
#pragma once

#include "base/common.h"
#include "protocol/voice.h"

typedef struct Host Host;
typedef struct VoiceSeats VoiceSeats;

typedef struct {
    uint32_t player_id;
    bool is_on_stage;
    char party[VOICE_PARTY_LENGTH_MAX + 1]; // empty for none
} VoiceRole;

VoiceSeats *voice_create(void);
void voice_destroy(VoiceSeats *seats);

// Whether a party may have this name: up to 31 bytes of printable text.
bool voice_party_is_valid(const char *party);

// The player need not be online. Names of parties are compared exactly, and "" is none.
void voice_set_stage(Host *host, uint32_t player_id, bool is_on_stage);
void voice_set_party(Host *host, uint32_t player_id, const char *party);

// Call it when a player has joined, and when their mute has changed.
void voice_refresh(Host *host, uint32_t player_id);

// Notices the mutes that have run out. Returns when it next has work.
uint64_t voice_update(Host *host);

// Everyone who is on the stage or in a party. NULL past the last.
const VoiceRole *voice_role_at(const Host *host, size_t index);
