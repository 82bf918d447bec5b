// The stream of shared objects in motion, to those who see their owners. The game has checked each
// move, and makes up reliably for whatever is lost or left out here.
#pragma once

#include "protocol/objects.h"
#include "server/relay/streams/stream_kind.h"

extern const StreamKind OBJECT_STREAM;

void object_stream_put(void *state, uint16_t owner, const ObjectMovedMessage *moved);
