// A command about a player who is playing in another world is carried out there, and its answer is
// brought back.
#pragma once

#include "server/host/console/command.h"
#include "server/host/worlds/mail.h"

#define MAIL_COMMAND "command"
#define MAIL_ANSWER "answer"

enum {
    FORWARDING_PATIENCE_S = 20, // longer than the other world waits for anything itself
    FORWARDING_HOPS_MAX = 4     // after a player who keeps moving
};

typedef struct Forwarding Forwarding;

// It comes after the console, which then hands it those commands.
Forwarding *forwarding_create(Host *host);
void forwarding_destroy(Forwarding *forwarding);

void forwarding_hear_command(Forwarding *forwarding, const Mail *mail);
void forwarding_hear_answer(Forwarding *forwarding, const Mail *mail);

// Gives up on worlds that do not answer. Returns when it next has work.
uint64_t forwarding_update(Forwarding *forwarding);
