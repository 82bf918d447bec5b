// The one player that gatherview is, and the tabs that look through their eyes.
#pragma once

#include "gatherview/bridge/tab.h"
#include "gatherview/identity.h"
#include "gatherview/options.h"
#include "gatherview/pilot.h"
#include "gatherview/show/crowd.h"
#include "gatherview/view_limits.h"

typedef struct {
    const ViewOptions *options;
    const Log *log;
    Identity identity;
    GatherClient *client;
    uint64_t stepped_us;
    uint64_t rejoin_us; // when to try a server that has never answered again, or 0
    // Why the last connection ended. Both are empty while joined.
    char parting_reason[32];
    char parting_text[1024];

    Assets assets;
    Casting casting;
    GatherRigSkeleton *figure;
    Crowd crowd;
    double origin[3]; // of the page's coordinates, which are floats

    Pilot pilot;
    GatherHandPose hands; // its `drawn` holds with no headset too
    uint64_t tracked_us;
    bool tracking_hidden;

    Tab *tabs[VIEW_TABS_MAX]; // borrowed
    size_t tab_count;
} View;

// `view` starts zeroed. It borrows the options and the log. Close it whatever this returns.
bool view_open(View *view, const ViewOptions *options, const Log *log, Error *error);
void view_close(View *view);

// Starts a new connection, in place of any that there was.
bool view_join(View *view, Error *error);

// Polls the server, moves the player, and notes what each tab must be told.
void view_step(View *view);

// Returns false if there are too many.
bool view_add_tab(View *view, Tab *tab);
void view_remove_tab(View *view, Tab *tab);

void view_mark_stale(View *view, uint32_t sections);

// Call it when the assets have changed.
void view_recast(View *view);
