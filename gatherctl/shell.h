// Commands that are typed or piped in: gatherctl's shell on a terminal, a script otherwise, and the
// command line that top shares with them.
#pragma once

#include "gatherctl/remote.h"
#include "platform/lines.h"

// The commands on standard input. Its owner frees `input`.
typedef struct {
    Lines input;
    bool all_ok; // no line has failed yet
} ShellScript;

// Returns false if the server could not be reached at first, or if a command of a script failed.
bool shell_run(Remote *remote);

// Whether a person is typing: both ends are a terminal, and this job has it.
bool shell_has_terminal(void);

ShellScript shell_start_script(void);

// Reads standard input once, and runs the lines which that completes. Returns false at its end.
bool shell_run_more(const Remote *remote, ShellScript *script);

// --- The command line. ---

typedef struct Editor Editor;

typedef enum {
    EDITOR_LINE,
    EDITOR_INTERRUPTED, // by Ctrl-C
    EDITOR_ENDED        // by Ctrl-D, `exit`, a signal, or `while_waiting`
} EditorResult;

// Called before each wait for a key, and told whether this line has had one. It returns the
// milliseconds until it wants to be called again, or a negative number to end the editor.
typedef int EditorHook(void *context, Editor *editor, bool has_typed);

// It takes over SIGINT, SIGTERM and SIGHUP, and sets the remote's `cancel_fd` to match.
// `while_waiting` may be NULL.
Editor *editor_create(Remote *remote, EditorHook *while_waiting, void *context);
void editor_destroy(Editor *editor);

// The line is never blank, and lasts until the next call.
EditorResult editor_read(Editor *editor, const char **line);

// Draws the prompt and what has been typed again, where the cursor is.
void editor_redraw(Editor *editor);

// --- What Tab does. ---

// At most one of the buffers has anything in it.
typedef struct {
    Buffer replacement;         // for the last word, where it can be made longer
    size_t characters_replaced; // that word's length
    Buffer choices;             // to show, where it cannot
} Completion;

// From the answer to /Complete, which may be NULL, for a line whose last word is `last`.
Completion completion_choose(const cJSON *answer, const char *last);

void completion_free(Completion *completion);
