// The stream of a game's own unreliable messages. Unlike a pose, one is not outdated by the next,
// so each receiver has a short queue, and what does not fit in it is lost.
#pragma once

#include "server/relay/streams/stream_kind.h"

extern const StreamKind MESSAGE_STREAM;

// `record` has at most UNRELIABLE_MESSAGE_SIZE_MAX bytes.
void message_stream_post(void *state, uint16_t viewer, const uint8_t *record, size_t size);
