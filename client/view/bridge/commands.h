// What a page may ask, as JSON objects with a `type`. viewer/src/bridge/messages.ts lists them.
#pragma once

#include "client/view/bridge/arguments.h"
#include "client/view/view.h"

typedef struct {
    View *view;
    Tab *tab;
    Arguments arguments;
} Command;

// Whatever is wrong with it comes back to that tab as news.
void commands_run(View *view, Tab *tab, const char *text, size_t size);
