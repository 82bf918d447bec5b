// The limits of gatherview.
#pragma once

enum {
    VIEW_DEFAULT_PORT = 10580,
    VIEW_STEP_US = 10000, // between polls of the server while no tab asks for a frame

    VIEW_REJOIN_MS = 1000,
    VIEW_VISITORS_MAX = 64,    // gatherviews of one user that have no --name or --key
    VIEW_CONNECTIONS_MAX = 64, // further ones wait to be accepted
    VIEW_TABS_MAX = 8,
    VIEW_IDLE_S = 5, // for a request to arrive
    VIEW_HEADERS_SIZE_MAX = 16384,
    VIEW_COMMAND_SIZE_MAX = 256 * 1024, // the largest holds one of the page's own models

    // For a tab that is not asking. The oldest news is dropped, and all resources are sent again.
    VIEW_NEWS_MAX = 200,
    VIEW_CHANGED_RESOURCES_MAX = 4096,

    VIEW_ASSETS_MAX = 4096,
    VIEW_ASSET_SIZE_MAX = 128 * 1024 * 1024,
    VIEW_FITTED_MAX = 64, // files that have been fitted, and are held in memory
    VIEW_PATH_SIZE = 1024,

    VIEW_MODELLED_MAX = 24,      // the nearest players get avatar files, and the rest our figure
    VIEW_ORIGIN_RANGE_M = 1024,  // how far the player gets from the page's origin before it moves
    VIEW_TRACKING_STALE_MS = 500 // a headset that is silent for this long has been taken off
};
