// Messages to other worlds (server/journal/worlds.h), whose bodies are JSON objects.
#pragma once

#include "server/journal/worlds.h"

#include <cjson/cJSON.h>

#define ALL_WORLDS ""

typedef struct Host Host;

typedef struct {
    const char *sender;
    int64_t thing;
    const cJSON *body; // may be NULL
} Mail;

// Sends it with the open batch, and deletes `body`, which may be NULL. Returns false, having sent
// nothing, if that is too long.
bool mail_send(Host *host, const char *recipient, const char *kind, int64_t thing, cJSON *body);

// The sender may be of another release, so a member that is missing is empty or 0.
const char *mail_text(const Mail *mail, const char *name);
int64_t mail_integer(const Mail *mail, const char *name);
bool mail_flag(const Mail *mail, const char *name);

// Bytes travel in hexadecimal.
void mail_add_bytes(cJSON *body, const char *name, const void *bytes, size_t size);
bool mail_bytes(const Mail *mail, const char *name, void *bytes, size_t size);
