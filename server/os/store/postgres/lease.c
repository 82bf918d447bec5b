#include "server/os/store/postgres/lease.h"

#include "platform/clock.h"
#include "server/os/store/postgres/rows.h"

#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <uv.h>

enum {
    RENEW_MS = 2000,
    RETRY_MS = 250,
    PATIENCE_S = 3, // so that a connection that has gone silent is replaced within the lease
    MESSAGES_PER_READ = 100,
    INBOX_MAX = 1000 // the rest wait in the database
};

struct Lease {
    Session session;
    int64_t fence;
    void (*wake)(void *context);
    void *context;
    uv_thread_t thread;
    int stop; // an eventfd

    uint64_t listening_opening; // of the session
    uint64_t renew_us;
    bool may_have_mail;
    Buffer
        collected; // the ids of the messages that are ours, and not yet deleted, each after a comma

    uv_mutex_t mutex; // guards the rest
    bool is_lost;
    Error why_lost;
    Buffer inbox; // of WorldMessage
    size_t inbox_at;
};

static bool listen_anew(Lease *lease, Error *error) {
    lease->listening_opening = lease->session.openings;
    lease->may_have_mail = true;
    lease->renew_us = 0;
    return session_run(&lease->session, NULL, error, "LISTEN \"gatherd %s\"", lease->session.world);
}

static bool renew(Lease *lease, Error *error) {
    uint64_t now_us = clock_monotonic_us();
    if (now_us < lease->renew_us) {
        return true;
    }
    if (!session_run(&lease->session, NULL, error,
                     "SELECT renew_lease('%s', %" PRId64 ");"
                     "DELETE FROM world_messages WHERE id IN (0%s)",
                     lease->session.world, lease->fence, buffer_text(&lease->collected))) {
        return false;
    }
    lease->renew_us = now_us + RENEW_MS * US_PER_MS;
    buffer_clear(&lease->collected);
    return true;
}

static void deliver(Lease *lease, const PGresult *answer) {
    uv_mutex_lock(&lease->mutex);
    for (int i = 0; i < PQntuples(answer); i++) {
        WorldMessage message;
        if (rows_decode(answer, i, &WORLD_MESSAGES_TABLE, &message, NULL)) {
            buffer_append(&lease->inbox, &message, sizeof message);
        }
        buffer_printf(&lease->collected, ",%s", PQgetvalue(answer, i, PQnfields(answer) - 1));
    }
    uv_mutex_unlock(&lease->mutex);
    if (PQntuples(answer) > 0 && lease->wake) {
        lease->wake(lease->context);
    }
}

static bool inbox_has_room(Lease *lease) {
    uv_mutex_lock(&lease->mutex);
    bool has_room = lease->inbox.size < INBOX_MAX * sizeof(WorldMessage);
    uv_mutex_unlock(&lease->mutex);
    return has_room;
}

// Ids rise within one sender's messages, but another sender's lower one may commit later. So it
// asks for all that it has not had, and not for those past the last.
static bool collect(Lease *lease, Error *error) {
    if (!lease->may_have_mail || !inbox_has_room(lease)) {
        return true;
    }
    Buffer select = {0};
    rows_select_log(&select, &WORLD_MESSAGES_TABLE);
    Answers answers = {0};
    bool done = session_run(&lease->session, &answers, error,
                            "%s WHERE addressee = '%s' AND fence = %" PRId64
                            " AND id NOT IN (0%s) ORDER BY id LIMIT %d",
                            buffer_text(&select), lease->session.world, lease->fence,
                            buffer_text(&lease->collected), MESSAGES_PER_READ);
    if (done) {
        deliver(lease, answers.items[0]);
        lease->may_have_mail = PQntuples(answers.items[0]) == MESSAGES_PER_READ;
    }
    answers_free(&answers);
    buffer_free(&select);
    return done;
}

static void take_notifications(Lease *lease) {
    for (PGnotify *notice; (notice = PQnotifies(lease->session.connection));) {
        lease->may_have_mail = true;
        PQfreemem(notice);
    }
}

// Returns for how many milliseconds there is nothing to do.
static int take_step(Lease *lease) {
    Session *session = &lease->session;
    Error error;
    if (session_open(session, &error) &&
        (lease->listening_opening == session->openings || listen_anew(lease, &error)) &&
        renew(lease, &error) && collect(lease, &error)) {
        take_notifications(lease);
        if (lease->may_have_mail) {
            return inbox_has_room(lease) ? 0 : RETRY_MS;
        }
        uint64_t left_us = lease->renew_us - MIN_OF(clock_monotonic_us(), lease->renew_us);
        return (int)(left_us / US_PER_MS) + 1;
    }
    if (!session_may_retry(session)) {
        uv_mutex_lock(&lease->mutex);
        lease->is_lost = true;
        lease->why_lost = error;
        uv_mutex_unlock(&lease->mutex);
        return -1;
    }
    return RETRY_MS;
}

static void run(void *argument) {
    Lease *lease = argument;
    struct pollfd waited[2] = {{lease->stop, POLLIN, 0}, {-1, POLLIN, 0}};
    while (waited[0].revents == 0) {
        int idle_ms = take_step(lease);
        waited[1].fd = PQsocket(lease->session.connection); // -1 if it is closed
        poll(waited, COUNT_OF(waited), idle_ms);
    }
}

Lease *lease_start(Session session, int64_t fence, void (*wake)(void *context), void *context) {
    Lease *lease = memory_alloc(1, sizeof *lease);
    *lease = (Lease){session, fence, wake, context, .stop = eventfd(0, EFD_CLOEXEC)};
    lease->session.patience_s = PATIENCE_S;
    memory_require(lease->stop >= 0 && uv_mutex_init(&lease->mutex) == 0 &&
                   uv_thread_create(&lease->thread, run, lease) == 0);
    return lease;
}

void lease_stop(Lease *lease) {
    eventfd_write(lease->stop, 1);
    uv_thread_join(&lease->thread);
    if (lease->session.connection) {
        session_run(&lease->session, NULL, NULL,
                    "SELECT fence_world(world) FROM world_states "
                    "WHERE world = '%s' AND fence = %" PRId64 " FOR UPDATE",
                    lease->session.world, lease->fence);
    }
    session_close(&lease->session);
    close(lease->stop);
    uv_mutex_destroy(&lease->mutex);
    buffer_free(&lease->collected);
    buffer_free(&lease->inbox);
    free(lease);
}

bool lease_is_lost(Lease *lease, Error *why) {
    uv_mutex_lock(&lease->mutex);
    bool is_lost = lease->is_lost;
    if (is_lost) {
        *why = lease->why_lost;
    }
    uv_mutex_unlock(&lease->mutex);
    return is_lost;
}

bool lease_take_message(Lease *lease, WorldMessage *message) {
    uv_mutex_lock(&lease->mutex);
    bool has_one = lease->inbox_at < lease->inbox.size;
    if (has_one) {
        memcpy(message, lease->inbox.data + lease->inbox_at, sizeof *message);
        lease->inbox_at += sizeof *message;
    } else {
        buffer_clear(&lease->inbox);
        lease->inbox_at = 0;
    }
    uv_mutex_unlock(&lease->mutex);
    return has_one;
}
