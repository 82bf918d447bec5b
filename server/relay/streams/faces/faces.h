// The face stream. A face can be read only from close by, so each receiver is sent the newest of
// the few that are nearest.
#pragma once

#include "server/relay/streams/stream_kind.h"

extern const StreamKind FACE_STREAM;
