// One connection to PostgreSQL, which is made again whenever it has been lost.
//
// A script is sent as one message. The server starts on it only once it has all of it, and needs
// nothing more from us to finish. So a world that freezes or is cut off holds no lock. That would
// not be so of libpq's pipeline mode, in which the server waits between statements.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"

#include <postgresql/libpq-fe.h>

enum {
    SESSION_PATIENCE_S = 5,
    SESSION_PATIENCE_MAX_S = 3600 // for work that grows with the database
};

// Start with the first three members. One thread at a time may use it.
typedef struct {
    const char *connection_string; // a secret, which no error repeats
    const char *world;
    uint32_t patience_s; // for the server to say something

    PGconn *connection; // NULL while it is closed
    uint64_t openings;  // what the server keeps for a connection is gone when this changes
    char state[6];      // the SQLSTATE of the last failure; empty if the server gave none
    bool timed_out;     // that failure was silence
} Session;

// The results of a script's statements that return rows, in their order.
typedef ARRAY(PGresult *) Answers;

void answers_free(Answers *answers);

// Connects, unless it has a connection that is not known to have ended.
bool session_open(Session *session, Error *error);
void session_close(Session *session);

// Runs statements in an open session. `answers` may be NULL; free it either way. A failure closes
// the session, which ends its transaction. Unless the server gave a state, a script that failed
// may have been carried out all the same.
bool session_run(Session *session, Answers *answers, Error *error, const char *format, ...)
    PRINTF_LIKE(4, 5);

// Likewise, and reads the first values of the last answer's first row, or zeros if it has none.
bool session_integers(Session *session, int64_t *values, int count, Error *error,
                      const char *format, ...) PRINTF_LIKE(5, 6);

// Takes note of a failure that libpq has just reported, closes the session and returns false.
// `result` may be NULL.
bool session_fail(Session *session, const PGresult *result, Error *error);

// Whether the last failure was of a kind that passes, such as a lost connection or a full disk.
bool session_may_retry(const Session *session);

// Appends a literal. The session must be open.
void session_quote_text(const Session *session, Buffer *sql, const char *text);

// NULL is 0.
int64_t answer_integer(const PGresult *answer, int row, int column);
