// The parts of a running server, for the files that start it, turn its loop and serve its console.
#pragma once

#include "server/os/console/control.h"
#include "server/os/console/terminal.h"
#include "server/os/http.h"
#include "server/os/inputs.h"
#include "server/os/jobs.h"
#include "server/os/logger.h"
#include "server/os/meter.h"
#include "server/os/net/network.h"
#include "server/os/store/store.h"
#include "server/os/systemd.h"

// A part that is NULL has not been opened.
typedef struct {
    const Options *options;
    Settings settings; // those in force; the host keeps them up to date
    Logger *logger;
    Log log;
    DataFolder folder;

    uv_loop_t loop;
    Network *network;
    Http *http;
    Store *store;
    Host *host;
    Control *control;
    Terminal *terminal;

    Systemd systemd;
    Meter meter;
    Jobs rereads;
    bool stop_wanted;
} Server;
