// Puts content in force, at the start and on every reload.
#pragma once

#include "base/error.h"
#include "server/game/content/content.h"
#include "server/game/types.h"

// Once this passes, nothing can fail, which is what makes a reload whole or nothing.
bool adopt_check(const Game *game, const Content *content, Error *error);

// The game takes the content over, and destroys the one before.
void adopt_content(Game *game, Content *content);
