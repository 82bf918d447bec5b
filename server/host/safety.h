// What a player can do about another: block them, and report them to the moderators.
#pragma once

#include "protocol/message.h"
#include "server/host/names.h"

typedef struct Host Host;

// Each carries out or refuses a request: `block` or `unblock`, and `report`.
void safety_block(Host *host, uint16_t slot, const Message *request);
void safety_report(Host *host, uint16_t slot, const Message *request);

// Tells them whom they have blocked. Their login has fetched the names.
void safety_player_joined(Host *host, uint16_t slot);

// Remembers a line of chat that went to all who see this player.
void safety_note_chat(Host *host, uint16_t slot, const char *text);

// For an account that is being erased, once it is offline.
void safety_erase_player(Host *host, const Redaction *redaction);
