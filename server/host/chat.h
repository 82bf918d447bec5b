// What players type: talk for those in range, and commands from admins and moderators.
#pragma once

#include "protocol/message.h"

enum {
    CHAT_BURST = 10,
    CHAT_INTERVAL_MS = 1000,
    CHAT_ANSWER_LINES_MAX = 100 // of a command typed in chat
};

typedef struct Host Host;

// Carries out or refuses a `chat` request. A command may disconnect anyone, the sender too.
void chat_receive(Host *host, uint16_t slot, const Message *request);

// Says something to every player, as the server.
void chat_announce(Host *host, const char *text);
