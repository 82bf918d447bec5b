// Each player's share of the news.
//
// A limit on requests alone would let one player cost a thousand times as much in a crowd as in a
// room. So each also pays for the messages that they cause, and makes no request while in debt.
#pragma once

#include "server/host/connection/connection.h"

// Charges them for all that has been queued for anyone since the host's `news_cost` was `since`.
void share_charge(const Host *host, Connection *connection, uint64_t since);

bool share_is_used_up(const Host *host, const Connection *connection);
