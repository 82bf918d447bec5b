// Who is in range of whom, and the reliable news of it: arrivals, departures, jumps and pose state.
#pragma once

#include "server/relay/state.h"

// Applies the view range of the rules to everyone.
void sight_set_range(Relay *relay);

// Finds who is in the player's range now. Those who no longer are hear of it at once.
void sight_survey(Relay *relay, Player *player);
void sight_moved(Relay *relay, Player *player);
void sight_jumped(Relay *relay, Player *player);
void sight_leave(Relay *relay, Player *player);

// The subject's pose state is news to all who see them.
void sight_owe_state(Relay *relay, const Player *subject);

// Has the viewer sent again, within `wait_us`, the entries that would not come of themselves.
void sight_owe_resend(Relay *relay, Player *viewer, uint64_t wait_us);

// Sends the viewer the news that their queue has room for. Returns how many players it was about.
size_t sight_send_news(Relay *relay, Player *viewer);
