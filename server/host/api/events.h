// The feed's rows, as a backend reads them.
#pragma once

#include "server/host/loading/fetch.h"
#include "server/journal/feed.h"

// Looks up whom the entry is about, which must be done before its page is described.
void events_fetch_player(Fetch *fetch, const FeedEntry *entry);

// The caller deletes it. Names and subjects are those of now, since no row holds any.
cJSON *events_describe_page(Fetch *fetch, const FeedPage *page);

// Adds a stored event's members to `json`.
void events_describe(Fetch *fetch, const EventRow *row, cJSON *json);
