// Pieces of the lines that people read.
#pragma once

#include "server/relay/relay.h"

// The width of a name in a list. A longer one pushes the rest of its line along.
#define NAME_COLUMNS 20

typedef struct {
    char text[256];
} Phrase;

// "12.5 0 -3", in metres, as commands take it.
Phrase position_text(Position position);

// "legacy 0, notOwner 2" and so on.
Phrase refusals_text(const RelayCounters *counters);

// With spaces after it, to fill so many columns of a terminal.
Phrase padded_text(const char *text, int columns);
