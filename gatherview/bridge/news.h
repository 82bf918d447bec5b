// What each event of libgather means for a tab: state that has gone stale, and news to pass on.
#pragma once

#include "gather/gather.h"
#include "gatherview/bridge/tab.h"

void news_notice(Tab *tab, const GatherClient *client, const GatherEvent *event);
