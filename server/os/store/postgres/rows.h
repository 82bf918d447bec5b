// Reading the rows of any Table from PostgreSQL. Each call takes an open session, and does what the
// call of that name in database.h says.
#pragma once

#include "base/log.h"
#include "server/journal/feed.h"
#include "server/journal/query.h"
#include "server/os/store/postgres/session.h"

bool rows_read_table(Session *session, const Table *table, RowVisitor *visit, void *context,
                     const Log *log, Error *error);
bool rows_query(Session *session, Query *query, Error *error);
bool rows_read_log(Session *session, const LogQuery *query, LogPage *page, Error *error);
bool rows_read_feed(Session *session, FeedQuery query, FeedPage *page, Error *error);

// Appends the start of a query for a log: its columns, and then its id.
void rows_select_log(Buffer *sql, const Table *table);

// Fills the table's struct from a row of an answer that starts with its columns.
bool rows_decode(const PGresult *answer, int index, const Table *table, void *row, Error *error);

// Appends the literal for one member of a row.
void rows_quote(const Session *session, Buffer *sql, const Column *column, const void *member);
