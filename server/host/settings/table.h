// The one table of settings. The file, --set, the console and the manual all come from it.
#pragma once

#include "server/host/settings.h"

// Each names the type of its member of Settings. Those up to the port are written as JSON has them.
typedef enum {
    SETTING_SWITCH,      // bool
    SETTING_WHOLE,       // uint32_t
    SETTING_SEED,        // uint64_t
    SETTING_REAL,        // float
    SETTING_PORT_OR_OFF, // int32_t
    SETTING_LOG_LEVEL,   // LogLevel
    SETTING_ADDRESS,     // char[]
    SETTING_TEXT         // char[]
} SettingType;

typedef struct {
    const char *name; // Section:key
    SettingType type;
    size_t offset;
    size_t size;
    const char *initial;
    const char *help;
    double min; // of a number
    double max;
    bool needs_restart;
    bool secret;
} Setting;

// Those of a section stand together.
extern const Setting SETTINGS[SETTING_COUNT];

size_t setting_index(const Setting *setting);

// The part of its name after the colon.
const char *setting_key(const Setting *setting);

// By `Section:key`, or by a key that only one section has, in any case. Otherwise it returns NULL,
// and the error names the nearest.
const Setting *setting_find(const char *name, Error *error);
