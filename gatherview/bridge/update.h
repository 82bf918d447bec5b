// The one message that a tab is sent: the size of some JSON as 32 bits, the JSON with spaces up to
// a multiple of four bytes, and a frame (show/frame.h). The JSON has only what has changed, in the
// shape of page/src/bridge/messages.ts.
#pragma once

#include "gatherview/view.h"

// Appends it to `out`, and counts the tab as told.
void update_write(View *view, Tab *tab, Buffer *out);
