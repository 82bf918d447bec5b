// The one table of commands, in groups: each file of commands/ has the rows that it carries out.
// Help, checks, completion and the manual all come from it.
#pragma once

#include "server/host/accounts.h"

typedef struct Call Call;

typedef enum {
    EFFECT_LOOKS,  // at what is never stored, so it answers at once
    EFFECT_READS,  // what is stored, so it answers once that is on disk, or the disk has failed
    EFFECT_ACTS,   // is audited, and stores nothing else
    EFFECT_CHANGES // is audited, answers once that is on disk, and is refused while the disk fails
} Effect;

typedef struct {
    const char *name;
    // One word for each argument: in [brackets] if it may be left out, and with ... if it takes the
    // rest of the line. If the first is NAME, the player is found before `run`.
    const char *usage;
    Role least_role;
    Effect effect;
    // Returns false with call->error set, having changed nothing.
    bool (*run)(Call *call);
    const char *help;
    bool uses_database; // so it starts only once all earlier changes are there
} Command;

typedef struct {
    const char *title;
    const Command *commands;
    size_t count;
} CommandGroup;

extern const CommandGroup SERVER_COMMANDS, SETTINGS_COMMANDS, PLAYER_COMMANDS, CHARACTER_COMMANDS,
    WORLD_COMMANDS, ORDER_COMMANDS, ADMISSION_COMMANDS, ACCOUNT_COMMANDS, RECORD_COMMANDS,
    HELP_COMMANDS;

// In the manual's order; NULL past the last.
const CommandGroup *command_group(size_t index);
const Command *command_at(size_t index);

// In any case, with or without its slash. Otherwise it returns NULL, and the error names the
// nearest that `role` may use.
const Command *command_find(const char *name, Role role, Error *error);

typedef struct {
    char text[96];
} CommandText;

// "/Give NAME ITEM [COUNT]".
CommandText command_synopsis(const Command *command);

// The word of its usage for this argument, with no brackets or dots; empty past the last.
CommandText command_parameter(const Command *command, size_t index);

bool command_takes(const Command *command, size_t argument_count);
