// Runs a game maker's own tests, which are Lua files that play the game. prelude.lua is their API.
#pragma once

#include "base/buffer.h"
#include "server/game/content/content.h"
#include "server/host/settings.h"

typedef struct {
    const Settings *settings;
    // Each test gets a world of its own, so this is called for each. It must pass scripts_check.
    Content *(*load_content)(void *context);
    void *context;
    Buffer report; // a line for each test, and under one that fails, why
    size_t passed;
    size_t failed;
} Tester;

void tester_run_file(Tester *tester, const char *path, const char *text);
