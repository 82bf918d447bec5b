#include "client/ctl/shell.h"

#include "client/ctl/editor.h"
#include "client/ctl/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

bool shell_has_terminal(void) {
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

bool shell_run_next_line(const Remote *remote, bool *all_ok) {
    char *read = NULL;
    size_t capacity = 0;
    bool has_line = getline(&read, &capacity, stdin) >= 0;
    const char *line = has_line ? read : "";
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        line += strlen(BYTE_ORDER_MARK);
    }
    line += strspn(line, " \t\r\n");
    if (line[0] != '\0' && line[0] != '#') {
        Reply reply = remote_run(remote, &line, 1);
        *all_ok &= remote_print(remote, &reply);
    }
    free(read);
    return has_line;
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
            remote_print(remote, &reply);
        }
    }
    editor_destroy(editor);
    return true;
}

bool shell_run(Remote *remote) {
    if (shell_has_terminal()) {
        return converse(remote);
    }
    bool all_ok = true;
    while (shell_run_next_line(remote, &all_ok)) {
    }
    return all_ok;
}
