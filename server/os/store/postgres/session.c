#include "server/os/store/postgres/session.h"

#include "base/text.h"

#include <assert.h>
#include <ctype.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

// What the engine relies on, whatever the server's or the role's defaults are. An operator may ask
// for more of synchronous_commit, but not for less.
static const char SET_UP[] =
    "SET default_transaction_isolation = 'read committed'; SET lock_timeout = '2s';"
    "SET statement_timeout = 0; SET idle_in_transaction_session_timeout = '10s';"
    "SET client_min_messages = error; SET jit = off; SET tcp_user_timeout = '10s';"
    "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 1; SET tcp_keepalives_count = 5;"
    "SELECT set_config('synchronous_commit', 'on', false) "
    "WHERE current_setting('synchronous_commit') = 'off'";

void answers_free(Answers *answers) {
    for (size_t i = 0; i < answers->count; i++) {
        PQclear(answers->items[i]);
    }
    free(answers->items);
    *answers = (Answers){0};
}

int64_t answer_integer(const PGresult *answer, int row, int column) {
    return strtoll(PQgetvalue(answer, row, column), NULL, 10);
}

// --- Failures. ---

static void set_first_line(Error *error, const char *message) {
    error_set(error, "%.*s", (int)strcspn(message, "\n"), message);
}

bool session_fail(Session *session, const PGresult *result, Error *error) {
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    text_copy(session->state, sizeof session->state, state ? state : "");
    set_first_line(error, message ? message : PQerrorMessage(session->connection));
    session_close(session);
    return false;
}

bool session_may_retry(const Session *session) {
    // Those of the statement itself: its data, a constraint, its names or rights, a limit, damage,
    // or an error that our own functions raise.
    static const char *const LASTING[] = {"0A", "21", "22", "23", "42", "54", "P0", "XX"};
    for (size_t i = 0; i < COUNT_OF(LASTING); i++) {
        if (strncmp(session->state, LASTING[i], 2) == 0) {
            return false;
        }
    }
    return true;
}

// The length of the option's value, or of the item in its list, that `text` starts with as a word.
static size_t match_value(const char *text, const char *value) {
    size_t length = strlen(value);
    if (strncmp(text, value, length) == 0 && !isalnum((uint8_t)text[length])) {
        return length;
    }
    for (const char *item = value; *item != '\0'; item += length + (item[length] == ',')) {
        length = strcspn(item, ",");
        if (length > 0 && strncmp(text, item, length) == 0 && !isalnum((uint8_t)text[length])) {
            return length;
        }
    }
    return 0;
}

// libpq repeats hosts, ports and names. A slip in a URI puts a piece of the password in those, so
// each gives way to its keyword.
static void hide_values(const char *message, const PQconninfoOption *options, Buffer *shown) {
    for (const char *at = message; *at != '\0';) {
        bool starts_word = at == message || !isalnum((uint8_t)at[-1]);
        size_t longest = 0;
        const char *keyword = NULL;
        for (const PQconninfoOption *option = options; starts_word && option->keyword; option++) {
            size_t length = option->val ? match_value(at, option->val) : 0;
            keyword = length > longest ? option->keyword : keyword;
            longest = MAX_OF(longest, length);
        }
        if (keyword) {
            buffer_printf(shown, "<%s>", keyword);
        } else {
            buffer_append(shown, at, 1);
        }
        at += MAX_OF(longest, 1);
    }
}

// --- Connecting. ---

static void ignore_notice(void *context, const char *message) {
    (void)context;
    (void)message;
}

// What comes before the string is a default, and what comes after it is not the operator's to set.
static PGconn *connect_to(const char *connection_string, const char *world) {
    char name[64];
    text_format(name, sizeof name, "gatherd %s", world);
    const char *const keywords[] = {"connect_timeout", "target_session_attrs", "dbname",
                                    "client_encoding", "application_name",     NULL};
    const char *const values[] = {"5", "read-write", connection_string, "UTF8", name, NULL};
    PGconn *connection = PQconnectdbParams(keywords, values, true);
    memory_require(connection);
    return connection;
}

static bool connect_anew(Session *session, Error *error) {
    PQconninfoOption *options = PQconninfoParse(session->connection_string, NULL);
    if (!options) {
        return error_set(error,
                         "it is not a connection string, such as "
                         "postgresql://USER:PASSWORD@HOST/NAME or \"host=HOST dbname=NAME\"");
    }
    session->connection = connect_to(session->connection_string, session->world);
    bool is_connected = PQstatus(session->connection) == CONNECTION_OK &&
                        PQsetnonblocking(session->connection, true) == 0;
    if (is_connected) {
        PQsetNoticeProcessor(session->connection, ignore_notice, NULL);
        session->openings++;
    } else {
        Buffer shown = {0};
        hide_values(PQerrorMessage(session->connection), options, &shown);
        set_first_line(error, buffer_text(&shown));
        buffer_free(&shown);
        session_close(session);
    }
    PQconninfoFree(options);
    return is_connected;
}

bool session_open(Session *session, Error *error) {
    session->state[0] = '\0';
    session->timed_out = false;
    // A server that has stopped meanwhile has left its last words, and then the end of the stream.
    if (session->connection && PQconsumeInput(session->connection) &&
        PQconsumeInput(session->connection)) {
        return true;
    }
    session_close(session);
    return connect_anew(session, error) && session_run(session, NULL, error, "%s", SET_UP);
}

void session_close(Session *session) {
    PQfinish(session->connection);
    session->connection = NULL;
}

// --- Running. ---

// Sends and receives until PQgetResult would not wait. A peer that has vanished says nothing, and
// TCP alone would take minutes to notice.
static bool await_result(Session *session, Error *error) {
    PGconn *connection = session->connection;
    uint32_t patience_s = session->patience_s;
    for (int unsent = PQflush(connection); unsent > 0 || PQisBusy(connection);
         unsent = PQflush(connection)) {
        struct pollfd socket = {PQsocket(connection), (short)(POLLIN | (unsent > 0 ? POLLOUT : 0)),
                                0};
        if (socket.fd >= 0 && poll(&socket, 1, (int)patience_s * 1000) == 0) {
            session->timed_out = true;
            session_close(session);
            return error_set(error, "PostgreSQL has not answered for %u s", patience_s);
        }
        if (!PQconsumeInput(connection)) {
            return session_fail(session, NULL, error);
        }
    }
    return true;
}

static bool run_script(Session *session, const char *script, Answers *answers, Error *error) {
    assert(session->connection);
    if (!PQsendQuery(session->connection, script)) {
        return session_fail(session, NULL, error);
    }
    while (await_result(session, error)) {
        PGresult *result = PQgetResult(session->connection);
        if (!result) {
            return true;
        }
        if (PQresultStatus(result) == PGRES_TUPLES_OK && answers) {
            ARRAY_PUSH(answers, result);
            continue;
        }
        bool is_good =
            PQresultStatus(result) != PGRES_FATAL_ERROR || session_fail(session, result, error);
        PQclear(result);
        if (!is_good) {
            break;
        }
    }
    return false;
}

PRINTF_LIKE(4, 0)
static bool run_format(Session *session, Answers *answers, Error *error, const char *format,
                       va_list arguments) {
    Buffer script = {0};
    buffer_vprintf(&script, format, arguments);
    bool done = run_script(session, buffer_text(&script), answers, error);
    buffer_free(&script);
    return done;
}

bool session_run(Session *session, Answers *answers, Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool done = run_format(session, answers, error, format, arguments);
    va_end(arguments);
    return done;
}

bool session_integers(Session *session, int64_t *values, int count, Error *error,
                      const char *format, ...) {
    Answers answers = {0};
    va_list arguments;
    va_start(arguments, format);
    bool done = run_format(session, &answers, error, format, arguments);
    va_end(arguments);
    const PGresult *last = answers.count > 0 ? answers.items[answers.count - 1] : NULL;
    for (int i = 0; done && i < count; i++) {
        values[i] = PQntuples(last) > 0 ? answer_integer(last, 0, i) : 0;
    }
    answers_free(&answers);
    return done;
}

// --- Literals. ---

void session_quote_text(const Session *session, Buffer *sql, const char *text) {
    // PostgreSQL refuses what is not UTF-8, and one such text must not stop a world.
    size_t length = strlen(text);
    char *spelt_out = NULL;
    if (!text_is_valid(text, length)) {
        spelt_out = memory_alloc(1, length + 1);
        text_escape(spelt_out, length + 1, text);
    }
    char *literal = PQescapeLiteral(session->connection, spelt_out ? spelt_out : text, length);
    memory_require(literal);
    buffer_append_text(sql, literal);
    PQfreemem(literal);
    free(spelt_out);
}
