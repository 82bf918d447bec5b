// Carries what the game and the relay have to say to the connections, and to each other.
#pragma once

#include "server/host/host_state.h"

GameSink sinks_for_game(Host *host);
RelayCallbacks sinks_for_relay(Host *host);
