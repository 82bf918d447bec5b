// What the console needs of the world outside the host.
//
// The loop never waits for the disk, so slow work answers through a callback: exactly once, on the
// loop's thread, after host_set_time, and never after host_destroy. It may come before the call
// returns. A service copies the arguments it keeps; a callback borrows its own.
#pragma once

#include "server/host/settings.h"
#include "server/journal/feed.h"
#include "server/journal/query.h"
#include "server/journal/worlds.h"

typedef struct Content Content;

typedef struct {
    const Settings *settings; // the file's and the command line's; NULL if they have an error
    Content *content;         // the callback takes it over; NULL if it has an error
    const char *errors;       // one to a line; never NULL
    const char *warnings;     // likewise
} Reread;

// `failure` is NULL on success, and otherwise names the cause.
typedef void RereadDone(void *request, const Reread *reread);
typedef void JobStep(void *request);
typedef void BackupDone(void *request, const char *path, uint64_t size, const char *failure);
typedef void LogRead(void *request, const LogPage *page, const char *failure);
typedef void FeedRead(void *request, const FeedPage *page, const char *failure);
typedef void TicketVerified(void *request, const char *claims, const char *failure);

typedef struct {
    uint16_t port;         // as bound
    uint16_t metrics_port; // as bound; 0 if it is off
    uint16_t api_port;     // likewise
    uint16_t web_port;     // likewise
    uint64_t resident_bytes;
    // Since the start.
    uint64_t cpu_us;
    uint64_t send_failures; // datagrams
    uint64_t commits;
    uint64_t commit_us;
    uint64_t backup_failures;
    int64_t last_backup_unix_s; // 0 if there has been none
    // A turn is the work between two sleeps of the loop. These cover the last second or so.
    uint32_t turn_mean_us;
    uint32_t turn_max_us;
} ProcessFigures;

typedef struct {
    void *context;
    // Loads the settings and the content again, as at start-up.
    void (*reread)(void *context, RereadDone *done, void *request);
    // Calls `work` on another thread, one job at a time, and then `done`.
    void (*run_job)(void *context, JobStep *work, JobStep *done, void *request);
    // Writes all that is committed, and the server's key, to a new file. A relative `path` is in
    // the data folder. NULL asks for a dated name among the scheduled backups.
    void (*backup)(void *context, const char *path, BackupDone *done, void *request);
    // Fills in the query's answers. It borrows the query until `done`.
    void (*query)(void *context, Query *query, QueryDone *done, void *request);
    // Reads one page of what is committed.
    void (*read_log)(void *context, const LogQuery *query, LogRead *done, void *request);
    void (*read_feed)(void *context, FeedQuery query, FeedRead *done, void *request);
    // Takes `count` ids in a row. Only for a shared database; those that go unused are skipped.
    void (*take_ids)(void *context, SharedIds kind, uint32_t count, IdsTaken *done, void *request);
    // Lets the page of the world with this web address use ours. Only if there is a web port.
    void (*admit_page)(void *context, const char *web_address);
    // Checks a login ticket's signature against Access:sTicketKeys, and gives its claims as JSON.
    void (*verify_ticket)(void *context, const char *ticket, TicketVerified *done, void *request);
    // Ends the server as SIGTERM does, once the current call into the host has returned.
    void (*quit)(void *context);
    void (*settings_changed)(void *context);

    // After a reload. It may be NULL.
    void (*content_changed)(void *context, const Content *content);
    ProcessFigures (*figures)(void *context);
} Services;
