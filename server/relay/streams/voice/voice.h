// The voice stream. It keeps each speaker's last few Opus frames, undecoded and only in memory, and
// sends each listener those of the speakers whom they would hear best.
#pragma once

#include "server/relay/streams/stream_kind.h"
#include "server/relay/streams/voice/seat.h"

typedef struct Voices Voices;

extern const StreamKind VOICE_STREAM;

void voices_seat(Voices *voices, uint16_t slot, VoiceSeat seat);

VoiceCounters voices_counters(const Voices *voices);
