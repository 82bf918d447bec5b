// Login tickets: JSON Web Tokens whose subject is the account. The signature is checked by a
// service, off the loop, and the claims here.
#pragma once

#include "protocol/disconnect.h"
#include "server/host/accounts.h"
#include "server/host/services.h"

enum {
    TICKET_CLOCK_SKEW_S = 60 // by which the issuer's clock may be ahead of ours
};

// What a command takes in place of a name, with the subject after it.
#define SUBJECT_PREFIX "#sub:"

// One connection's ticket, from its first part to its verdict.
typedef struct Ticket Ticket;

// `has_news` is set when the service has answered, and must outlast that.
Ticket *ticket_create(bool *has_news);

// It may be NULL, and may be in the service's hands.
void ticket_release(Ticket *ticket);

void ticket_append(Ticket *ticket, const void *part, size_t size);

// Starts the check of its signature, if need be, and returns whether that has ended.
bool ticket_is_ready(Ticket *ticket, const Services *services);

// Of one that is ready: gives its subject, or says why it lets nobody in.
DisconnectReason ticket_judge(const Ticket *ticket, const Settings *settings, int64_t unix_s,
                              char subject[SUBJECT_LENGTH_MAX + 1], Error *why);

bool ticket_subject_is_valid(const char *subject);

// What stands for a subject wherever a guest has their public key, and so also in the ban of an
// erased account. It is a hash, so no client has its secret half. The issuer is in it, since
// another issuer's subject of the same name is another person.
void ticket_account_key(const Settings *settings, const char *subject,
                        uint8_t key[ACCOUNT_KEY_SIZE]);
