// The HTTP and WebSocket server, on libwebsockets, whose loop also steps the view.
#pragma once

#include "gatherview/view.h"

typedef struct Web Web;

// Listens where the view's options say. It borrows the view. Returns NULL on failure.
Web *web_open(View *view, Error *error);
void web_close(Web *web);

int web_port(const Web *web);

// Waits for something to do, for at most VIEW_STEP_US, and does it.
void web_serve(Web *web);
