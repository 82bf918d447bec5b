// How the files in this folder list their messages for message.c.
#pragma once

#include "protocol/message.h"

typedef struct {
    MessageType type;
    const char *name;
    MessageSender sender;
    void (*serialize)(Stream *stream, Message *message); // NULL where there are no fields
} MessageSpec;

// Its types run upwards with no gaps.
typedef struct {
    const MessageSpec *specs;
    size_t count;
} MessageGroup;

extern const MessageGroup SESSION_MESSAGES;
extern const MessageGroup REQUESTS_MESSAGES;
extern const MessageGroup CATALOG_MESSAGES;
extern const MessageGroup PLAYERS_MESSAGES;
extern const MessageGroup SCENERY_MESSAGES;
extern const MessageGroup BELONGINGS_MESSAGES;
