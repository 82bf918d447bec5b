#include "gatherctl/shell.h"

#include "base/memory.h"
#include "base/text.h"
#include "gatherctl/status.h"
#include "platform/console_socket.h"

#include <histedit.h>
#include <inttypes.h>
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

// --- What Tab does. The server knows the words: commands, players, items and settings. ---

enum {
    CHOICES_SHOWN_MAX = 48
};

// None, unless all of them are text that could have been typed.
static int count_words(const cJSON *words) {
    int count = 0;
    for (const cJSON *word = words ? words->child : NULL; word; word = word->next, count++) {
        if (!cJSON_IsString(word) || !text_is_plain(word->valuestring)) {
            return 0;
        }
    }
    return count;
}

// The length that all the words share, case aside, in whole characters.
static size_t shared_length(const cJSON *words) {
    const char *first = words->child->valuestring;
    size_t shared = strlen(first);
    for (const cJSON *word = words->child; word; word = word->next) {
        size_t same = 0;
        while (same < shared && text_lower(word->valuestring[same]) == text_lower(first[same])) {
            same++;
        }
        shared = same;
    }
    while (!text_is_valid(first, shared)) {
        shared--;
    }
    return shared;
}

static void list_choices(const cJSON *words, Buffer *out) {
    int count = 0;
    for (const cJSON *word = words->child; word && count < CHOICES_SHOWN_MAX; word = word->next) {
        buffer_printf(out, "%s%s", count++ > 0 ? "  " : "", word->valuestring);
    }
    buffer_append_text(out, cJSON_GetArraySize(words) > count ? "  ..." : "");
}

Completion completion_choose(const cJSON *answer, const char *last) {
    Completion completion = {.characters_replaced = mbstowcs(NULL, last, 0)};
    const cJSON *words = cJSON_GetObjectItem(answer, "words");
    int count = count_words(words);
    if (count == 1) {
        buffer_printf(&completion.replacement, "%s ", words->child->valuestring);
    } else if (count > 1 && shared_length(words) > strlen(last)) {
        buffer_append(&completion.replacement, words->child->valuestring, shared_length(words));
    } else if (count > 1) {
        list_choices(words, &completion.choices);
    }
    return completion;
}

// `typed` is the line up to the cursor.
static Completion completion_find(const Remote *remote, const char *typed) {
    const char *space = strrchr(typed, ' ');
    const char *last = space ? space + 1 : typed;
    Buffer line = {0};
    buffer_printf(&line, "/Complete %s%s", typed, last[0] ? "" : "''");
    cJSON *answer = remote_query(remote, &(const char *){buffer_text(&line)}, 1, NULL);
    buffer_free(&line);
    Completion completion = completion_choose(answer, last);
    cJSON_Delete(answer);
    return completion;
}

void completion_free(Completion *completion) {
    buffer_free(&completion->replacement);
    buffer_free(&completion->choices);
}

// --- The command line: libedit, with history and completion. ---

enum {
    HISTORY_LINES_MAX = 1000
};

struct Editor {
    Remote *remote;
    EditLine *line_editor;
    History *history;
    char history_path[PATH_MAX]; // empty if there is no home
    EditorHook *while_waiting;
    void *context;
    int signal_fd;
    bool interrupted;
    bool has_typed;
    Buffer line;
};

static Editor *editor_of(EditLine *line_editor) {
    void *editor = NULL;
    el_get(line_editor, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *prompt(EditLine *line_editor) {
    (void)line_editor;
    return "gatherd> ";
}

static bool read_byte(Editor *editor, char *byte) {
    for (;;) {
        int timeout_ms = -1;
        if (editor->while_waiting) {
            timeout_ms = editor->while_waiting(editor->context, editor, editor->has_typed);
            if (timeout_ms < 0) {
                return false;
            }
        }
        struct pollfd fds[] = {{STDIN_FILENO, POLLIN, 0}, {editor->signal_fd, POLLIN, 0}};
        poll(fds, COUNT_OF(fds), timeout_ms);
        struct signalfd_siginfo signal;
        if (fds[1].revents && read(editor->signal_fd, &signal, sizeof signal) > 0) {
            editor->interrupted = signal.ssi_signo == SIGINT;
            return false;
        }
        if (fds[0].revents) {
            editor->has_typed = true;
            return read(STDIN_FILENO, byte, 1) == 1;
        }
    }
}

// In place of libedit's own, which would sleep through signals and the hook's deadlines.
static int read_character(EditLine *line_editor, wchar_t *character) {
    mbstate_t state = {0};
    for (char byte; read_byte(editor_of(line_editor), &byte);) {
        size_t length = mbrtowc(character, &byte, 1, &state);
        if (length <= 1) {
            return 1;
        }
        if (length == (size_t)-1) {
            state = (mbstate_t){0};
        }
    }
    return 0;
}

static unsigned char complete(EditLine *line_editor, int key) {
    (void)key;
    const LineInfo *info = el_line(line_editor);
    char *typed = strndup(info->buffer, (size_t)(info->cursor - info->buffer));
    memory_require(typed);
    Completion found = completion_find(editor_of(line_editor)->remote, typed);
    free(typed);

    unsigned char result = CC_ERROR;
    if (found.replacement.size > 0) {
        el_deletestr(line_editor, (int)found.characters_replaced);
        el_insertstr(line_editor, buffer_text(&found.replacement));
        result = CC_REFRESH;
    } else if (found.choices.size > 0) {
        printf("\n%s\n", buffer_text(&found.choices));
        result = CC_REDISPLAY;
    }
    completion_free(&found);
    return result;
}

// Names are UTF-8 whatever the locale says, and libedit drops what its locale cannot read.
static void use_utf8(void) {
    setlocale(LC_CTYPE, "");
    if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0) {
        setlocale(LC_CTYPE, "C.UTF-8");
    }
}

static int take_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

static void load_history(Editor *editor) {
    HistEvent event;
    editor->history = history_init();
    memory_require(editor->history);
    history(editor->history, &event, H_SETSIZE, HISTORY_LINES_MAX);
    history(editor->history, &event, H_SETUNIQUE, 1);
    const char *home = getenv("HOME");
    if (home) {
        text_format(editor->history_path, sizeof editor->history_path, "%s/.gatherctl_history",
                    home);
        history(editor->history, &event, H_LOAD, editor->history_path);
    }
}

static void remember(Editor *editor, const char *line) {
    if (strcasestr(line, "passw")) {
        return;
    }
    HistEvent event;
    history(editor->history, &event, H_ENTER, line);
    if (editor->history_path[0]) {
        history(editor->history, &event, H_SAVE, editor->history_path);
    }
}

Editor *editor_create(Remote *remote, EditorHook *while_waiting, void *context) {
    use_utf8();
    Editor *editor = memory_alloc(1, sizeof *editor);
    EditLine *line_editor = el_init("gatherctl", stdin, stdout, stderr);
    memory_require(line_editor);
    *editor = (Editor){.remote = remote,
                       .line_editor = line_editor,
                       .while_waiting = while_waiting,
                       .context = context,
                       .signal_fd = take_signals()};
    remote->cancel_fd = editor->signal_fd;
    load_history(editor);
    el_set(line_editor, EL_CLIENTDATA, editor);
    el_set(line_editor, EL_EDITOR, "emacs");
    el_set(line_editor, EL_SIGNAL, 1);
    el_set(line_editor, EL_PROMPT, prompt);
    el_set(line_editor, EL_HIST, history, editor->history);
    el_wset(line_editor, EL_GETCFN, read_character);
    el_wset(line_editor, EL_ADDFN, L"complete", L"Complete a word", complete);
    el_set(line_editor, EL_BIND, "^I", "complete", NULL);
    el_set(line_editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(line_editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(line_editor, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    if (while_waiting) {
        // The hook owns the rest of the screen.
        el_set(line_editor, EL_BIND, "^L", "ed-ignore", NULL);
    }
    el_source(line_editor, NULL);
    return editor;
}

void editor_destroy(Editor *editor) {
    editor->remote->cancel_fd = -1;
    close(editor->signal_fd);
    el_end(editor->line_editor);
    history_end(editor->history);
    buffer_free(&editor->line);
    free(editor);
}

EditorResult editor_read(Editor *editor, const char **line) {
    editor->has_typed = false;
    for (;;) {
        int count;
        editor->interrupted = false;
        const char *typed = el_gets(editor->line_editor, &count);
        if (!typed || !strchr(typed, '\n')) {
            putchar('\n');
            return editor->interrupted ? EDITOR_INTERRUPTED : EDITOR_ENDED;
        }
        typed += strspn(typed, " \t");
        size_t length = strlen(typed);
        while (length > 0 && strchr(" \t\n", typed[length - 1])) {
            length--;
        }
        buffer_clear(&editor->line);
        buffer_append(&editor->line, typed, length);
        *line = buffer_text(&editor->line);
        if (text_equal_nocase(*line, "exit") || text_equal_nocase(*line, "q")) {
            return EDITOR_ENDED;
        }
        // Whoever types this in a shell most often means the shell.
        if (text_equal_nocase(*line, "quit")) {
            puts("Type exit to leave, or /Quit to stop the server.");
        } else if (length > 0) {
            remember(editor, *line);
            return EDITOR_LINE;
        }
    }
}

void editor_redraw(Editor *editor) {
    el_set(editor->line_editor, EL_REFRESH);
}

// --- The shell, and scripts. ---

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
    Error error;
    cJSON *status = status_read(remote, &error);
    if (!status) {
        return reply_complain(remote->json, error.message);
    }
    printf("%s, %.0f online. /Help lists the commands, Tab completes, and exit leaves.\n",
           status_text(status, "name").text, status_figure(status, "players"));
    cJSON_Delete(status);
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
