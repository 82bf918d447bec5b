// The feed's rows, as a backend reads them.
#pragma once

#include "server/host/accounts.h"
#include "server/journal/feed.h"

// The caller deletes it. Names and subjects are those of now, since no row holds any.
cJSON *events_describe_page(const Accounts *accounts, const FeedPage *page);

// Adds a stored event's members to `json`.
void events_describe(const Accounts *accounts, const EventRow *row, cJSON *json);
