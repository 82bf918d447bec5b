// The client's copy of the open trade. Its `size` is 0 while there is none.
#pragma once

#include "gather/trade.h"
#include "libgather/core/event_queue.h"
#include "protocol/message.h"

// For a connection that has ended.
void client_trade_clear(GatherTrade *trade, EventQueue *events);

// Applies a message about trade, and ignores any other.
void client_trade_receive(GatherTrade *trade, EventQueue *events, const Message *message);
