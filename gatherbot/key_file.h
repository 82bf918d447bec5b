// A player's key in a file, and beside it, in FILE.pins, the key of each server that it has met.
#pragma once

#include "base/error.h"
#include "gather/client.h"

// It borrows both strings.
typedef struct {
    const char *path;
    const char *server;
    uint8_t secret_key[GATHER_KEY_SIZE];
    uint8_t pin[GATHER_KEY_SIZE];
    bool has_pin;
} KeyFile;

// Reads the key, or makes it if the file is missing, and reads the pin for `server`.
bool key_file_open(KeyFile *file, const char *path, const char *server, Error *error);

// Sets `server`, `secret_key` and the pins, which point into `file`.
void key_file_apply(const KeyFile *file, GatherClientDef *def);

// Call it on joining. Stores the server's key, if this is the first meeting.
bool key_file_pin(KeyFile *file, const GatherClient *client, Error *error);
