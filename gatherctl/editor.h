// The command line of the shell and of top: libedit, with history and completion.
#pragma once

#include "gatherctl/remote.h"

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
