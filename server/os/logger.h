// The server's log: dated lines on standard error, or entries with fields where that is systemd's
// journal. It is for one thread, which it never blocks: a thread of its own does the writing, so a
// reader that has stopped holds up nothing else. No client can flood it.
#pragma once

#include "base/log.h"

enum {
    LOG_QUEUE_SIZE = 1024 * 1024,
    LOG_DRAIN_S = 1, // how long an exit waits for a reader
    LOG_CLIENT_BURST = 30,
    LOG_CLIENT_INTERVAL_S = 30, // between lines of one kind about one client, after the burst
    LOG_CLIENTS_BURST = 10000,
    LOG_CLIENTS_PER_S = 50, // about all clients together, after the burst
    LOG_OMISSIONS_INTERVAL_S = 60,
};

typedef struct Logger Logger;

// For tests. What is left NULL is the real thing.
typedef struct {
    void (*write)(const char *record, size_t size); // on the logger's thread; it may block for ever
    uint64_t (*now_us)(void);
} LoggerDef;

// It starts at LOG_LEVEL_INFO.
Logger *logger_open(LoggerDef def);

// Waits up to LOG_DRAIN_S for what is queued.
void logger_close(Logger *logger);

Log logger_log(Logger *logger);
void logger_set_level(Logger *logger, LogLevel level);

// Says how many lines were left out, if that is due. Call it now and then.
void logger_report_omissions(Logger *logger);
