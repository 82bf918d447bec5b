#include "gatherctl/top.h"

#include "base/text.h"
#include "gatherctl/shell.h"
#include "gatherctl/status.h"
#include "platform/clock.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

// --- A terminal split in two: a panel that stays at the top, and the rest, which scrolls. ---

// The VT100's sequences, which every terminal in use understands.
#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define GO_TO_ROW "\033[%d;1H"
#define CLEAR_LINE "\033[2K"
#define CLEAR_SCREEN "\033[2J"
#define SCROLL_BETWEEN "\033[%d;%dr"
#define SCROLL_ALL "\033[r"
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"
#define BOLD "\033[1m"
#define REVERSE "\033[7m"
#define NORMAL "\033[m"

enum {
    FOOT_ROWS_MIN = 3
};

// A zeroed one is not split.
typedef struct {
    int rows;
    int columns;
    int panel_rows; // with the rule under it
} Screen;

static struct winsize terminal_size(void) {
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return size;
}

// Whether the terminal can be split, and has room for a panel of so many lines.
static bool screen_can_split(int lines) {
    const char *kind = getenv("TERM");
    return kind && strcmp(kind, "dumb") != 0 && terminal_size().ws_row > lines + FOOT_ROWS_MIN;
}

static int panel_rows_for(int lines, int rows) {
    int just_over_half = rows * 11 / 20;
    return MIN_OF(MAX_OF(lines + 1, just_over_half), rows - FOOT_ROWS_MIN);
}

// Moves what is on the terminal into its scrollback, so that a panel overwrites nothing.
static void screen_scroll_away(void) {
    for (int row = terminal_size().ws_row; row > 1; row--) {
        putchar('\n');
    }
}

// Splits it, unless it is split already and has kept its size. The panel gets at least `lines`.
// Returns whether it did, in which case the cursor is on a new line at the foot.
static bool screen_split(Screen *screen, int lines) {
    struct winsize size = terminal_size();
    if (size.ws_row == screen->rows && size.ws_col == screen->columns) {
        return false;
    }
    bool was_split = screen->rows > 0;
    *screen = (Screen){size.ws_row, size.ws_col, panel_rows_for(lines, size.ws_row)};
    printf(SCROLL_ALL "%s" SCROLL_BETWEEN GO_TO_ROW CLEAR_LINE, was_split ? CLEAR_SCREEN : "",
           screen->panel_rows + 1, screen->rows, screen->rows);
    fflush(stdout);
    return true;
}

// Gives the whole terminal back.
static void screen_join(Screen *screen) {
    fputs(SAVE_CURSOR SCROLL_ALL RESTORE_CURSOR, stdout);
    fflush(stdout);
    *screen = (Screen){0};
}

// Shows as many of the lines as fit, and leaves the cursor where it was.
static void screen_draw_panel(const Screen *screen, const char *lines, const char *caption) {
    fputs(SAVE_CURSOR WRAP_OFF, stdout);
    for (int row = 1; row < screen->panel_rows; row++) {
        int length = (int)strcspn(lines, "\n");
        printf(GO_TO_ROW CLEAR_LINE "%s%.*s" NORMAL, row, row == 1 ? BOLD : "", length, lines);
        lines += length + (lines[length] == '\n' ? 1 : 0);
    }
    printf(GO_TO_ROW REVERSE "%-*.*s" NORMAL WRAP_ON RESTORE_CURSOR, screen->panel_rows,
           screen->columns, screen->columns, caption);
    fflush(stdout);
}

// Whether the text would fit under the panel.
static bool screen_has_room(const Screen *screen, const char *text) {
    size_t rows = 0;
    while (*text && screen->columns > 0) {
        size_t length = strcspn(text, "\n");
        rows += 1 + length / (size_t)screen->columns;
        text += length + (text[length] == '\n' ? 1 : 0);
    }
    return (int)rows < screen->rows - screen->panel_rows;
}

// --- The live view. ---

// The first summary comes sooner, since rates need two samples.
static const uint64_t FIRST_SAMPLE_US = 200 * US_PER_MS;
static const uint64_t SAMPLE_US = US_PER_S;

static const char CAPTION[] = " Type a command. /Help lists them, Tab completes, Ctrl-C leaves.";

typedef struct {
    Remote *remote;
    const char *note;
    cJSON *before; // the last two answers to /Status
    cJSON *now;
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
    cJSON *status = status_read(top->remote, NULL);
    top->server_stopped = !status;
    if (status) {
        cJSON_Delete(top->before);
        top->before = top->now;
        top->now = status;
    }
    return status != NULL;
}

static void print_summary(const Top *top) {
    Reply summary = {.ok = true};
    if (top->remote->json) {
        summary = remote_run(top->remote, &(const char *){"/Status"}, 1);
    } else {
        status_write_line(top->before, top->now, &summary.text);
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
    status_write_title(top->now, &lines);
    if (top->note) {
        char note[256];
        text_escape(note, sizeof note, top->note);
        buffer_printf(&lines, "%s\n", note);
    }
    status_write_panel(top->before, top->now, &lines);
    // Less the rule, and the heading of the list.
    int player_rows = top->screen.panel_rows - summary_lines(top) - 2;
    if (player_rows > 0 && status_figure(top->now, "players") > 0) {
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
    Error error;
    top.now = status_read(remote, &error);
    if (!top.now) {
        return reply_complain(remote->json, error.message);
    }
    top.before = cJSON_Duplicate(top.now, true);
    if (options.plain || remote->json || !shell_has_terminal() ||
        !screen_can_split(summary_lines(&top))) {
        run_plain(&top);
    } else {
        run_split(&top);
    }
    if (top.server_stopped) {
        fputs("The server has stopped.\n", stderr);
    }
    cJSON_Delete(top.before);
    cJSON_Delete(top.now);
    return true;
}
