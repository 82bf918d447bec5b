// The commands of the page's fitting room.
#pragma once

#include "gatherview/bridge/commands.h"

// While a tab shows the mannequin, its frames hold that in place of the crowd.
void fitting_room_show(Command *command);
void fitting_room_hide(Command *command);

// Fits an item to the mannequin's avatar. The V2 file becomes an asset, so the page can save it and
// the world shows it at once.
void fitting_room_fit(Command *command);
