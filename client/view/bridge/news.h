// What each event of libgather means for a tab: state that has gone stale, and news to pass on.
#pragma once

#include "client/view/bridge/tab.h"
#include "gather/gather.h"

void news_notice(Tab *tab, const GatherClient *client, const GatherEvent *event);
