// What a command is, who asks for it, and the table of them all. Each file of commands/ has the
// rows that it carries out; help, checks, completion and the manual all come from those rows.
#pragma once

#include "base/memory.h"
#include "server/host/accounts.h"

enum {
    CONSOLE_LINE_LENGTH_MAX = 8192,
    CONSOLE_CALLS_MAX = 256, // that wait for their answers
    // A change whose commit keeps failing is reported after this long. It is still retried.
    CONSOLE_PATIENCE_S = 30,
    CONSOLE_ROWS_MAX = 10000, // of a list
    AUDIT_COMMAND_LENGTH_MAX = 767
};

typedef struct {
    Role role;
    uint32_t player_id;             // 0 for an operator
    char name[NAME_LENGTH_MAX + 1]; // for the audit log
} Actor;

// What kind of thing went wrong, for a caller that must act on it.
typedef enum {
    FAILURE_REFUSED, // it was understood, and cannot be done as things are
    FAILURE_INVALID, // no such command, or not with these arguments
    FAILURE_FORBIDDEN,
    FAILURE_NO_PLAYER,
    FAILURE_UNAVAILABLE, // nothing was changed, and it may work later
    FAILURE_UNSAVED      // the change is made, and has not yet reached the disk
} Failure;

typedef struct Call Call;
typedef struct Receipt Receipt;

typedef struct {
    bool ok;
    const Actor *actor; // who asked
    const char *text;   // whole lines that are safe on a terminal, or one line of JSON
    bool continues;     // it is only a part, which may end anywhere, and `ok` is not yet known
    Failure failure;    // unless it is `ok`
    bool is_replay;     // of a receipt
} ConsoleAnswer;

typedef struct {
    Actor actor;
    const char *line; // as typed; or NULL, and these are its words:
    const char *const *words;
    size_t word_count;
    const char *folder; // that a relative file name is in; NULL for the data folder
    bool json;
    // Called once, perhaps before console_run returns; NULL has the answer logged instead. It must
    // not run another command.
    void (*answer)(void *caller, const ConsoleAnswer *answer);
    // If this is set, a long list is answered in parts. Each waits until this says that the caller
    // is done with the last; the caller then has host_update run.
    bool (*is_ready)(void *caller);
    // If this is set, it is called when a command that acts or changes has succeeded. What it
    // writes to the journal is in the same batch as the change, and the answer waits for that.
    void (*took_effect)(void *caller, const Call *call);
    void *caller;
    // That `took_effect` will leave, borrowed until the answer; or NULL. If another world has left
    // one with its key meanwhile, that is the answer.
    const Receipt *receipt;
    uint32_t hops; // how many worlds have passed it on
} ConsoleCall;

// Takes over a running call whose player is in that world, or returns false with its error set.
typedef struct {
    bool (*forward)(void *context, Call *call, const char *world);
    void *context;
} Forwarder;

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
    // Fills call->json; or returns false with call->error set, having changed nothing.
    bool (*run)(Call *call);
    const char *help;
    // How people read that JSON (template.h), with {$player} for the name of the player whom it is
    // about. If there is none, they get the JSON.
    const char *text;
    bool uses_database; // so it starts only once all earlier changes are there
    const char *secret; // the member of its JSON that is shown once, and never stored
} Command;

typedef struct {
    const char *title;
    const Command *commands;
    size_t count;
} CommandGroup;

extern const CommandGroup SERVER_COMMANDS, SETTINGS_COMMANDS, PLAYER_COMMANDS, CHARACTER_COMMANDS,
    WORLD_COMMANDS, OBJECT_COMMANDS, MODERATION_COMMANDS, VOICE_COMMANDS, REPORT_COMMANDS,
    ADMISSION_COMMANDS, ACCOUNT_COMMANDS, RECORD_COMMANDS, BACKEND_COMMANDS, TRAVEL_COMMANDS,
    HELP_COMMANDS;

// In the manual's order; NULL past the last.
const CommandGroup *command_group(size_t index);
const Command *command_at(size_t index);

// Among those and the `extra` ones, which may be NULL; in any case, with or without its slash.
// Otherwise it returns NULL, and the error names the nearest that `role` may use.
const Command *command_find(const CommandGroup *extra, const char *name, Role role, Error *error);

typedef struct {
    char text[96];
} CommandText;

// "/Give NAME ITEM [COUNT]".
CommandText command_synopsis(const Command *command);

// The word of its usage for this argument, with no brackets or dots; empty past the last.
CommandText command_parameter(const Command *command, size_t index);

bool command_takes(const Command *command, size_t argument_count);

// --- A line's words. ---

// A word that starts with ' or " runs to the matching quote, and between double quotes a backslash
// escapes a quote or a backslash. Any other quote is text, so that no sentence is a syntax error.

typedef struct {
    char *text;
    size_t offset; // where it starts in the line
    bool quoted;
} Word;

typedef struct {
    ARRAY(Word) list;
    char *line;          // with no blanks at its end
    bool split_by_shell; // so each word is as its writer meant it
} Words;

Words words_split(const char *line);

// Takes words that a shell has split. One alone is a line, and is split here.
Words words_adopt(const char *const *words, size_t count);

void words_free(Words *words);

// The text from this word to the end, as typed; but a last word alone loses its quotes.
const char *words_from(const Words *words, size_t index);
