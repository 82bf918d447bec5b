// A terminal split in two: a panel that stays at the top, and the rest, which scrolls as ever.
#pragma once

#include "base/common.h"

// A zeroed one is not split.
typedef struct {
    int rows;
    int columns;
    int panel_rows; // with the rule under it
} Screen;

// Whether the terminal can be split, and has room for a panel of so many lines.
bool screen_can_split(int lines);

// Moves what is on the terminal into its scrollback, so that a panel overwrites nothing.
void screen_scroll_away(void);

// Splits it, unless it is split already and has kept its size. The panel gets at least `lines`.
// Returns whether it did, in which case the cursor is on a new line at the foot.
bool screen_split(Screen *screen, int lines);

// Gives the whole terminal back.
void screen_join(Screen *screen);

// Shows as many of the lines as fit, and leaves the cursor where it was.
void screen_draw_panel(const Screen *screen, const char *lines, const char *caption);

// Whether the text would fit under the panel.
bool screen_has_room(const Screen *screen, const char *text);
