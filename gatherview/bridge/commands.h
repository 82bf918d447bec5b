// What a page may ask, as JSON objects with a `type`. page/src/bridge/messages.ts lists
// them.
#pragma once

#include "gatherview/view.h"

// Whatever is wrong with it comes back to that tab as news.
void commands_run(View *view, Tab *tab, const char *text, size_t size);
