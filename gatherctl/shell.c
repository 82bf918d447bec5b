#include "gatherctl/shell.h"

#include "gatherctl/editor.h"
#include "gatherctl/status.h"
#include "platform/console_socket.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

bool shell_has_terminal(void) {
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

ShellScript shell_start_script(void) {
    return (ShellScript){.input.length_max = CONSOLE_REQUEST_SIZE_MAX, .all_ok = true};
}

bool shell_run_more(const Remote *remote, ShellScript *script) {
    lines_read(&script->input, STDIN_FILENO);
    for (;;) {
        const char *line;
        Error error;
        LinesResult result = lines_next(&script->input, &line, &error);
        Reply reply;
        if (result == LINES_BAD) {
            error_set(&error, "line %" PRIu64 ": %s", script->input.number, error.message);
            reply = reply_failure(remote->json, error.message);
        } else if (result != LINES_LINE) {
            return result == LINES_WAITING;
        } else if (lines_is_remark(line)) {
            continue;
        } else {
            reply = remote_run(remote, &line, 1);
        }
        script->all_ok &= reply_print(&reply, remote->json);
    }
}

static bool converse(Remote *remote) {
    Status status;
    if (!status_read_or_complain(remote, &status)) {
        return false;
    }
    printf("%s, %.0f online. /Help lists the commands, Tab completes, and exit leaves.\n",
           status.name, status.players);
    Editor *editor = editor_create(remote, NULL, NULL);
    const char *line;
    for (EditorResult result; (result = editor_read(editor, &line)) != EDITOR_ENDED;) {
        if (result == EDITOR_LINE) {
            Reply reply = remote_run(remote, &line, 1);
            reply_print(&reply, remote->json);
        }
    }
    editor_destroy(editor);
    return true;
}

bool shell_run(Remote *remote) {
    if (shell_has_terminal()) {
        return converse(remote);
    }
    ShellScript script = shell_start_script();
    while (shell_run_more(remote, &script)) {
    }
    lines_free(&script.input);
    return script.all_ok;
}
