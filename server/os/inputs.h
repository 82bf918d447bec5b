// The settings and the content, read from wherever the command line says: at start-up, for
// --check, and again for each reload. It blocks.
#pragma once

#include "platform/flags.h"
#include "server/game/content/content.h"
#include "server/host/settings.h"
#include "server/os/ticket_keys.h"
#include "server/os/web/certificate.h"

// gatherd's command line. The strings are the arguments' own, or the environment's. Those that were
// not given are NULL.
typedef struct {
    const char *config;
    FlagList assignments;
    const char *data_folder; // never NULL
    const char *content_folder;
    const char *password_file;
    const char *database_file;
    const char *backup; // to restore
    const char *new_folder;
    bool import;
    bool test;
    bool check;
    bool rates;
    bool json;
    bool help;
    bool version;
} Options;

typedef struct {
    Settings settings;
    bool settings_valid;
    Content *content;         // NULL if it has an error, or has been taken over
    TicketKeys *ticket_keys;  // likewise, and if tickets are not set up
    Certificate *certificate; // likewise, and if the web port has no TLS
    Report report;
} Inputs;

// Reads only the settings, and returns whether they have no error. Free the inputs either way.
bool inputs_load_settings(Inputs *inputs, const Options *options, bool is_reload);

// A reload passes the settings in force, whose paths hold until a restart; the start passes NULL.
// Returns whether there was no error. Free the inputs either way.
bool inputs_load(Inputs *inputs, const Options *options, const Settings *in_force);
void inputs_free(Inputs *inputs);
