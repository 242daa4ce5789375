/* SQL on one connection. Its first failure fills the problem and turns later calls into no-ops,
 * so a sequence of statements needs one check at its end. */
#pragma once

#include "api/base/context.h"

#include <sqlite3.h>

/* Well above the number of distinct statements in server/store/. */
constexpr size_t SQL_MAX_STATEMENTS = 96;

typedef struct connection {
    sqlite3 *handle;
    const char *path;
    context *ctx; /* of the request that is using it */
    bool failed;
    bool corrupt; /* SQLite found its own structures broken */
    char
        *tombstones; /* the revisions of runs that count as deleted, each between spaces; or NULL */
    int64_t page_bytes; /* 0 until it is asked for */
    struct {
        const char *text;
        sqlite3_stmt *statement;
    } prepared[SQL_MAX_STATEMENTS];
} connection;

typedef struct sql_value {
    int type; /* SQLITE_INTEGER, SQLITE_TEXT or SQLITE_BLOB; 0 ends a list */
    int64_t number;
    const void *bytes;
} sql_value;

/* Text and blobs are borrowed for as long as the statement is stepped. */
#define INTEGER(value) ((sql_value){SQLITE_INTEGER, (int64_t)(value), nullptr})
#define TEXT(text) ((sql_value){SQLITE_TEXT, -1, text})
#define BLOB(bytes, length) ((sql_value){SQLITE_BLOB, (int64_t)(length), bytes})
#define VALUES(...) ((const sql_value[]){__VA_ARGS__, {}})

/* Sets SQLite up. It comes before any other thread uses SQLite. */
void sql_start();

/* Opens a file that exists. Either way, close it afterwards. */
[[nodiscard]] bool sql_open(connection *db, context *ctx, const char *path);

/* `text` is one statement, and a literal: it is prepared once. `values` may be NULL. */
sqlite3_stmt *sql_query(connection *db, const char *text, const sql_value *values);

/* True while there is another row. */
bool sql_step(connection *db, sqlite3_stmt *query);

bool sql_run(connection *db, const char *text, const sql_value *values);

/* The first value of the first row, or 0. */
int64_t sql_integer(connection *db, const char *text, const sql_value *values);

/* "" for NULL. It lasts until the next step. */
const char *sql_text(sqlite3_stmt *query, int column);

/* Statements that are run rarely, and take no values. */
bool sql_script(connection *db, const char *text);

/* Takes the result code of any call on the connection. True unless it has failed. */
bool sql_check(connection *db, int code);

/* Commits if `keep` and nothing has failed, else rolls back. True if it committed. */
bool sql_finish(connection *db, bool keep);

/* In a write, when the size can no longer change. */
int64_t sql_page_bytes(connection *db);

/* In a write: takes the disk space that the file will need when the log is moved into it, and
 * at most `spare_bytes` more. */
[[nodiscard]] bool sql_allocate_file(connection *db, uint64_t spare_bytes);

/* Moves the write-ahead log into the file, unless a reader needs it. It never waits for one. */
bool sql_empty_log(connection *db);

void sql_close(connection *db);

/* The problem for a failed system call on `path`. Returns false. */
bool storage_error(context *ctx, const char *path, int error_number);

/* The problem for a file that is not as it was written. Returns false. */
bool storage_damaged(const connection *db);
