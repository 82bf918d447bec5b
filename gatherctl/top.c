#include "gatherctl/top.h"

#include "base/text.h"
#include "gatherctl/editor.h"
#include "gatherctl/screen.h"
#include "gatherctl/shell.h"
#include "gatherctl/status.h"
#include "platform/clock.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

// The first summary comes sooner, since rates need two samples.
static const uint64_t FIRST_SAMPLE_US = 200 * US_PER_MS;
static const uint64_t SAMPLE_US = US_PER_S;

static const char CAPTION[] = " Type a command. /Help lists them, Tab completes, Ctrl-C leaves.";

typedef struct {
    Remote *remote;
    const char *note;
    Status before;
    Status now;
    uint64_t next_sample_us;
    uint64_t end_us;
    bool server_stopped;
    Screen screen;
    bool paused; // a long answer has the whole screen, until the next key
} Top;

static bool is_over(const Top *top) {
    return top->server_stopped || clock_monotonic_us() >= top->end_us;
}

static int wait_ms(const Top *top) {
    uint64_t now_us = clock_monotonic_us();
    uint64_t until_us = MAX_OF(MIN_OF(top->next_sample_us, top->end_us), now_us);
    return (int)((until_us - now_us + US_PER_MS - 1) / US_PER_MS);
}

// Returns whether it took a new one.
static bool sample_if_due(Top *top) {
    if (clock_monotonic_us() < top->next_sample_us) {
        return false;
    }
    top->next_sample_us = clock_monotonic_us() + SAMPLE_US;
    top->before = top->now;
    top->server_stopped = !status_read(top->remote, &top->now, NULL);
    return !top->server_stopped;
}

static void print_summary(const Top *top) {
    Reply summary = {.ok = true};
    if (top->remote->json) {
        summary = remote_run(top->remote, &(const char *){"/Status"}, 1);
    } else {
        status_write_line(&top->before, &top->now, &summary.text);
    }
    reply_print(&summary, top->remote->json);
}

static void run_plain(Top *top) {
    bool has_input = !isatty(STDIN_FILENO) || tcgetpgrp(STDIN_FILENO) == getpgrp();
    ShellScript script = shell_start_script();
    while (!is_over(top)) {
        struct pollfd input = {has_input ? STDIN_FILENO : -1, POLLIN, 0};
        if (poll(&input, 1, wait_ms(top)) > 0) {
            has_input = shell_run_more(top->remote, &script);
        }
        if (sample_if_due(top)) {
            print_summary(top);
        }
    }
    lines_free(&script.input);
}

// With the title and the note.
static int summary_lines(const Top *top) {
    return STATUS_PANEL_LINES + (top->note ? 2 : 1);
}

static void draw(const Top *top) {
    Buffer lines = {0};
    status_write_title(&top->now, &lines);
    if (top->note) {
        char note[256];
        text_escape(note, sizeof note, top->note);
        buffer_printf(&lines, "%s\n", note);
    }
    status_write_panel(&top->before, &top->now, &lines);
    // Less the rule, and the heading of the list.
    int player_rows = top->screen.panel_rows - summary_lines(top) - 2;
    if (player_rows > 0 && top->now.players > 0) {
        char command[32];
        text_format(command, sizeof command, "/Players %d", player_rows);
        Reply players = remote_run(top->remote, &(const char *){command}, 1);
        buffer_append_text(&lines, players.ok ? buffer_text(&players.text) : "");
        buffer_free(&players.text);
    }
    screen_draw_panel(&top->screen, buffer_text(&lines), CAPTION);
    buffer_free(&lines);
}

static int refresh(void *context, Editor *editor, bool has_typed) {
    Top *top = context;
    bool is_new = sample_if_due(top);
    top->paused &= !has_typed;
    if (!top->paused && screen_split(&top->screen, summary_lines(top))) {
        editor_redraw(editor);
        is_new = true;
    }
    if (is_new && !top->paused) {
        draw(top);
    }
    return is_over(top) ? -1 : wait_ms(top);
}

static void run_line(Top *top, const char *line) {
    Reply reply = remote_run(top->remote, &line, 1);
    top->paused = !screen_has_room(&top->screen, buffer_text(&reply.text));
    if (top->paused) {
        screen_join(&top->screen);
        buffer_append_text(&reply.text, "(The live view returns when you type.)\n");
    }
    reply_print(&reply, top->remote->json);
}

static void run_split(Top *top) {
    // Stopped, it would leave the shell a split screen.
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    sigprocmask(SIG_BLOCK, &stop, NULL);

    screen_scroll_away();
    Editor *editor = editor_create(top->remote, refresh, top);
    for (const char *line; editor_read(editor, &line) == EDITOR_LINE;) {
        run_line(top, line);
    }
    editor_destroy(editor);
    screen_join(&top->screen);
}

bool top_run(Remote *remote, TopOptions options) {
    uint64_t now_us = clock_monotonic_us();
    Top top = {
        .remote = remote,
        .note = options.note,
        .next_sample_us = now_us + FIRST_SAMPLE_US,
        .end_us = options.seconds > 0 ? now_us + (uint64_t)(options.seconds * US_PER_S) : NEVER_US,
    };
    if (!status_read_or_complain(remote, &top.now)) {
        return false;
    }
    top.before = top.now;
    if (options.plain || remote->json || !shell_has_terminal() ||
        !screen_can_split(summary_lines(&top))) {
        run_plain(&top);
    } else {
        run_split(&top);
    }
    if (top.server_stopped) {
        fputs("The server has stopped.\n", stderr);
    }
    return true;
}
