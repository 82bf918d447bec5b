#include "gatherctl/screen.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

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

static struct winsize terminal_size(void) {
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return size;
}

bool screen_can_split(int lines) {
    const char *kind = getenv("TERM");
    return kind && strcmp(kind, "dumb") != 0 && terminal_size().ws_row > lines + FOOT_ROWS_MIN;
}

static int panel_rows_for(int lines, int rows) {
    int just_over_half = rows * 11 / 20;
    return MIN_OF(MAX_OF(lines + 1, just_over_half), rows - FOOT_ROWS_MIN);
}

void screen_scroll_away(void) {
    for (int row = terminal_size().ws_row; row > 1; row--) {
        putchar('\n');
    }
}

bool screen_split(Screen *screen, int lines) {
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

void screen_join(Screen *screen) {
    fputs(SAVE_CURSOR SCROLL_ALL RESTORE_CURSOR, stdout);
    fflush(stdout);
    *screen = (Screen){0};
}

void screen_draw_panel(const Screen *screen, const char *lines, const char *caption) {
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

bool screen_has_room(const Screen *screen, const char *text) {
    size_t rows = 0;
    while (*text && screen->columns > 0) {
        size_t length = strcspn(text, "\n");
        rows += 1 + length / (size_t)screen->columns;
        text += length + (text[length] == '\n' ? 1 : 0);
    }
    return (int)rows < screen->rows - screen->panel_rows;
}
