// The world that the game's tests play in. Its `sure_` kinds succeed on every roll.
//
// New players start at the origin with nothing, within reach of the bank, the door to the inn and
// the two resources that are placed first.
#pragma once

#include "server/game/content/content.h"

enum {
    MEADOW_ROCK = 1, // a sure_rock
    MEADOW_OAK = 2,  // a sure_oak
    MEADOW_SPOT = 3, // a sure_spot that moves, 100 m east
    MEADOW_BANK = 1,
    MEADOW_DOOR = 2,
    MEADOW_DOOR_BACK = 3,

    MEADOW_RESPAWN_TICKS = 20,
    MEADOW_OAK_TIMER_TICKS = 45
};

Content *meadow_load(void);

// The meadow after a designer has been at it. It has lost the gem, the helm and its slot, the herbs
// and their skill, the crown, the inn and the placed oak. Arrows stack to 10 and not 100, and
// there is a new item, the torch, and a new tree.
Content *meadow_load_edited(void);
