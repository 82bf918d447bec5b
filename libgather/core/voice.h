// Voice frames on their way out and in, and how far each speaker's mouth is open.
#pragma once

#include "libgather/core/voice_state.h"

void client_voice_free(ClientVoice *voice);

// For each connection, once it is joined.
void client_voice_start(GatherClient *client);

void client_voice_receive(GatherClient *client, const Record *record);
void client_voice_set_state(ClientVoice *voice, bool muted, bool on_stage, const char *party);

// How far behind its capture the player's voice is played; 0 if they are silent.
float client_voice_delay_ms(const GatherClient *client, uint32_t player_id);

// From 0 to 1, by the loudness of what is being played of them.
float client_voice_mouth(const GatherClient *client, uint32_t player_id);
