/* The shared parts of the tests of runs. */
#include "tests/runs/fixture.h"

#include <ftw.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

test_server server;
char scratch[] = "/tmp/cutline-runs-XXXXXX";
char data_dir[64], store_path[80];

void make_scratch()
{
    cr_assert(mkdtemp(scratch));
    snprintf(data_dir, sizeof data_dir, "%s/state/runs", scratch);
    snprintf(store_path, sizeof store_path, "%s/runs.db", data_dir);
}

void set_up()
{
    make_scratch();
    start(nullptr);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void tear_down()
{
    stop();
    remove_tree(scratch);
}

void start(const char *const *flags)
{
    stop();
    const char *all[16] = {"--data-dir", data_dir};
    for (size_t i = 0; flags && flags[i]; i++)
        all[i + 2] = flags[i];
    server = server_start(all);
    snprintf(server.url, sizeof server.url, "http://127.0.0.1:%u",
             server.port); /* for any --host */
}

void stop()
{
    if (server.pid)
        server_stop(&server);
    server.pid = 0;
}

void crash()
{
    server_kill(&server);
    server.pid = 0;
}

static http_reply send_to_runs(const char *method, const char *path, const char *body)
{
    char whole[1024];
    snprintf(whole, sizeof whole, "/v1/runs%s", path);
    return http_send(&server, (http_request){.method = method, .path = whole, .body = body});
}

http_reply put(const char *path, const char *body)
{
    return send_to_runs("PUT", path, body);
}

http_reply get(const char *path)
{
    return send_to_runs("GET", path, nullptr);
}

http_reply delete_run(const char *path)
{
    return send_to_runs("DELETE", path, nullptr);
}

void expect_refusal(http_reply reply, long status, const char *code, const char *in_detail)
{
    cr_expect(strstr(http_text(&reply, "detail"), in_detail), "no \"%s\" in %s", in_detail,
              reply.body);
    expect_problem(reply, status, code);
}

void store(const char *path, const char *body)
{
    expect_status(put(path, body), 201);
}

void expect_same_report(http_reply stored, int batches, http_reply direct)
{
    cr_assert_eq(stored.status, 200, "%s", stored.body);
    cr_assert_eq(direct.status, 200, "%s", direct.body);
    cr_expect_eq(http_number(&stored, "batches"), batches);
    json_object_del(stored.json, "batches");
    cr_expect(json_equal(stored.json, direct.json), "%.3000s\nis not\n%.3000s", stored.body,
              direct.body);
    http_reply_free(&stored);
    http_reply_free(&direct);
}

void expect_report(const char *path, int batches, const char *query, const char *body)
{
    char evaluate[512];
    snprintf(evaluate, sizeof evaluate, "/v1/evaluate%s", query);
    expect_same_report(get(path), batches, http_post(&server, evaluate, body));
}

void expect_rows(const char *path, double rows)
{
    http_reply reply = get(path);
    cr_expect_eq(http_number(&reply, "rows"), rows, "%.500s", reply.body);
    http_reply_free(&reply);
}

bytes tensors(size_t rows, const uint8_t *labels, const double *scores)
{
    char header[256];
    uint64_t length = (uint64_t)snprintf(
        header, sizeof header,
        "{\"scores\":{\"dtype\":\"F32\",\"shape\":[%zu],\"data_offsets\":[0,%zu]},"
        "\"labels\":{\"dtype\":\"U8\",\"shape\":[%zu],\"data_offsets\":[%zu,%zu]}}",
        rows, 4 * rows, rows, 4 * rows, 5 * rows);
    bytes body = {.length = sizeof length + length + 5 * rows};
    char *at = body.data = malloc(body.length);
    at = mempcpy(mempcpy(at, &length, sizeof length), header, length);
    for (size_t row = 0; row < rows; row++)
        at = mempcpy(at, &(float){(float)scores[row]}, sizeof(float));
    memcpy(at, labels, rows);
    return body;
}

bytes random_tensors(size_t rows, size_t positives, unsigned seed)
{
    uint8_t *labels = malloc(rows);
    double *scores = malloc(rows * sizeof *scores);
    for (size_t row = 0; row < rows; row++) {
        labels[row] = row < positives;
        scores[row] = rand_r(&seed) / (double)RAND_MAX;
    }
    bytes body = tensors(rows, labels, scores);
    free(labels);
    free(scores);
    return body;
}

http_reply send_bytes(const char *method, const char *path, bytes body)
{
    http_reply reply = http_send(
        &server,
        (http_request){.method = method, .path = path, .body = body.data, .length = body.length});
    free(body.data);
    return reply;
}

static int keep_first(void *first, int count, char **values, char **names)
{
    (void)count, (void)names;
    *(int64_t *)first = values[0] ? strtoll(values[0], nullptr, 10) : 0;
    return 0;
}

int64_t query_store(const char *sql)
{
    sqlite3 *db;
    int64_t first = 0;
    cr_assert_eq(sqlite3_open(store_path, &db), SQLITE_OK);
    cr_assert_eq(sqlite3_exec(db, sql, keep_first, &first, nullptr), SQLITE_OK, "%s",
                 sqlite3_errmsg(db));
    sqlite3_close(db);
    return first;
}

bytes read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    cr_assert(file && fseek(file, 0, SEEK_END) == 0, "cannot read %s", path);
    bytes content = {.length = (size_t)ftell(file)};
    content.data = malloc(content.length + 1);
    cr_assert_eq(fseek(file, 0, SEEK_SET), 0);
    cr_assert_eq(fread(content.data, 1, content.length, file), content.length);
    fclose(file);
    return content;
}

void write_file(const char *path, bytes content)
{
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(content.data, 1, content.length, file) == content.length);
    fclose(file);
}

struct stat status_of(const char *start, const char *rest)
{
    char path[256];
    struct stat status;
    snprintf(path, sizeof path, "%s%s", start, rest);
    cr_assert_eq(stat(path, &status), 0, "there is no %s", path);
    return status;
}

void expect_unchanged(const char *path, bytes before)
{
    bytes after = read_file(path);
    cr_expect(after.length == before.length && memcmp(after.data, before.data, after.length) == 0,
              "%s has changed", path);
    free(after.data);
    free(before.data);
}

http_reply put_numbered(unsigned number)
{
    char path[64];
    snprintf(path, sizeof path, "/v1/runs/big/batches/%u", number);
    return send_bytes("PUT", path, random_tensors(NUMBERED_ROWS, 100, number));
}

void install_store(bytes content)
{
    stop();
    remove_tree(data_dir);
    char parent[64];
    snprintf(parent, sizeof parent, "%s/state", scratch);
    mkdir(parent, S_IRWXU);
    cr_assert_eq(mkdir(data_dir, S_IRWXU), 0);
    write_file(store_path, content);
}

void install_sample(int format)
{
    static char data[1 << 18];
    char path[256];
    snprintf(path, sizeof path, SAMPLES "/format-%d.db.gz", format);
    gzFile sample = gzopen(path, "rb");
    cr_assert(sample);
    install_store((bytes){data, gzfread(data, 1, sizeof data, sample)});
    gzclose(sample);
}

void expect_format_1_runs()
{
    expect_report("/every-role", 2, "?positive=Poor&missing=drop",
                  "label,score,pred,weights,counts,groups,note\nGood,0.125,Good,0.5,3,é,a\n"
                  "Poor,0.7,Good,2,1,7,b\nPoor,,Poor,1,1,7,c\nPoor,0.3,Poor,1.5,2,é,d\n"
                  "Good,0.6,Poor,1,4,7,e\n");
    expect_report("/floats", 2, "", "{\"labels\":[0,1,1,0],\"scores\":[0.5,0.25,0.9,0.1]}");
    expect_report("/named", 2, "?scores=cat,dog,owl&transform=softmax&classes=owl,dog,cat",
                  "y,cat,dog,owl\ncat,2,1,-1\ndog,0,3,1\nowl,1,2,0.5\n");
    expect_report("/multilabel", 1, "?task=multilabel",
                  "{\"labels\":[[1,0],[0,1]],\"scores\":[[0.8,0.6],[0.3,0.4]]}");
}
