/* The token, TLS and CORS. */
#include "tests/http/checks.h"

#include <criterion/criterion.h>
#include <gnutls/x509.h>
#include <stdcountof.h>
#include <time.h>
#include <unistd.h>

TestSuite(access, .timeout = 120);

typedef struct temporary_file {
    char path[32];
} temporary_file;

static temporary_file file_holding(const char *text)
{
    temporary_file file = {"/tmp/cutline-test-XXXXXX"};
    int descriptor = mkstemp(file.path);
    cr_assert(dprintf(descriptor, "%s", text) >= 0);
    close(descriptor);
    return file;
}

static http_reply evaluate_with(const test_server *server, const char *header)
{
    return http_send(
        server, (http_request){.path = EVALUATE, .headers = STRINGS(header), .body = SMALL_BATCH});
}

Test(access, a_token_guards_all_but_the_probes_and_the_page)
{
    temporary_file token = file_holding("s3cret\r\n");
    test_server server = server_start(STRINGS("--token-file", token.path));
    unlink(token.path);

    const char *const wrong[] = {
        "Authorization:",
        "Authorization: s3cret",
        "Authorization: Basic s3cret",
        "Authorization: Bearer ",
        "Authorization: Bearer s3cre",
        "Authorization: Bearer s3creT",
        "Authorization: Bearer s3crets3cret",
    };
    for (size_t i = 0; i < countof(wrong); i++) {
        http_reply reply = evaluate_with(&server, wrong[i]);
        expect_header(&reply, "www-authenticate", "Bearer");
        expect_problem(reply, 401, "unauthorized");
    }
    expect_auroc(evaluate_with(&server, "Authorization: Bearer s3cret"), SMALL_AUROC);
    expect_auroc(evaluate_with(&server, "authorization: bearer  s3cret"), SMALL_AUROC);

    expect_problem(http_get(&server, "/metrics"), 401, "unauthorized");
    for (const char *const *open = STRINGS("/healthz", "/readyz", "/openapi.json", "/"); *open;)
        expect_status(http_get(&server, *open++), 200);
    server_stop(&server);
}

Test(access, a_token_given_as_a_flag_leaves_the_process_list)
{
    test_server server = server_start(STRINGS("--token", "s3cret"));
    char path[64], arguments[4096];
    snprintf(path, sizeof path, "/proc/%d/cmdline", server.pid);
    FILE *file = fopen(path, "r");
    cr_assert(file);
    size_t length = fread(arguments, 1, sizeof arguments, file);
    fclose(file);
    cr_expect(memmem(arguments, length, "--token", 7) && !memmem(arguments, length, "s3cret", 6));
    expect_auroc(evaluate_with(&server, "Authorization: Bearer s3cret"), SMALL_AUROC);
    expect_problem(evaluate_with(&server, "Authorization: Bearer "), 401, "unauthorized");
    server_stop(&server);
}

static http_reply preflight(const test_server *server, const char *origin)
{
    const char *const *headers = STRINGS(origin, "Access-Control-Request-Method: POST");
    return http_send(server,
                     (http_request){.method = "OPTIONS", .path = EVALUATE, .headers = headers});
}

Test(access, only_listed_origins_may_read_replies)
{
    test_server server = server_start(
        STRINGS("--token", "t", "--cors-origins", "https://a.example, http://b.example:3000"));

    http_reply reply = preflight(&server, "Origin: http://b.example:3000");
    expect_header(&reply, "access-control-allow-origin", "http://b.example:3000");
    expect_header(&reply, "access-control-allow-methods", "POST");
    cr_expect(strstr(http_header(&reply, "access-control-allow-headers"), "Authorization"));
    expect_status(reply, 204);

    reply = evaluate_with(&server, "Origin: https://a.example");
    expect_header(&reply, "access-control-allow-origin", "https://a.example");
    cr_expect(strstr(http_header(&reply, "vary"), "Origin"));
    expect_problem(reply, 401, "unauthorized");

    const char *const *strangers = STRINGS("Origin: https://a.example.org", "Origin: null",
                                           "Origin: http://b.example", "Origin: http://a.example");
    for (; *strangers; strangers++) {
        reply = preflight(&server, *strangers);
        expect_header(&reply, "access-control-allow-origin", nullptr);
        expect_problem(reply, 403, "forbidden");
    }
    server_stop(&server);
}

static temporary_file file_of_datum(gnutls_datum_t pem)
{
    temporary_file file = file_holding((const char *)pem.data);
    gnutls_free(pem.data);
    return file;
}

/* Self-signed, for 127.0.0.1. */
static void make_certificate(temporary_file *certificate_file, temporary_file *key_file)
{
    gnutls_x509_privkey_t key;
    gnutls_x509_crt_t certificate;
    gnutls_x509_privkey_init(&key);
    gnutls_x509_privkey_generate(key, GNUTLS_PK_ECDSA, 256, 0);
    gnutls_x509_crt_init(&certificate);
    gnutls_x509_crt_set_version(certificate, 3);
    gnutls_x509_crt_set_serial(certificate, "\1", 1);
    gnutls_x509_crt_set_dn(certificate, "CN=cutline", nullptr);
    gnutls_x509_crt_set_subject_alt_name(certificate, GNUTLS_SAN_IPADDRESS, "\177\0\0\1", 4, 0);
    gnutls_x509_crt_set_activation_time(certificate, time(nullptr) - 60);
    gnutls_x509_crt_set_expiration_time(certificate, time(nullptr) + 3600);
    gnutls_x509_crt_set_key(certificate, key);
    cr_assert(gnutls_x509_crt_sign2(certificate, certificate, key, GNUTLS_DIG_SHA256, 0) == 0);

    gnutls_datum_t pem;
    cr_assert(gnutls_x509_crt_export2(certificate, GNUTLS_X509_FMT_PEM, &pem) == 0);
    *certificate_file = file_of_datum(pem);
    cr_assert(gnutls_x509_privkey_export2(key, GNUTLS_X509_FMT_PEM, &pem) == 0);
    *key_file = file_of_datum(pem);
    gnutls_x509_crt_deinit(certificate);
    gnutls_x509_privkey_deinit(key);
}

Test(access, tls_carries_answers_refusals_and_the_health_check)
{
    temporary_file certificate;
    temporary_file key;
    make_certificate(&certificate, &key);
    test_server server =
        server_start(STRINGS("--tls-cert", certificate.path, "--tls-key", key.path));
    cr_assert(strncmp(server.url, "https://", 8) == 0);

    char *batch = ladder_batch(100000);
    http_request request = {.path = EVALUATE,
                            .headers = STRINGS("Expect:"),
                            .body = batch,
                            .trusted_certificate = certificate.path};
    expect_auroc(http_send(&server, request), ladder_auroc(100000));
    request.path = "/nowhere";
    expect_problem(http_send(&server, request), 404, "not_found");
    free(batch);

    const char *port = strrchr(server.url, ':') + 1;
    expect_exit(STRINGS("health", "--port", port, "--tls-cert", certificate.path), 0, "");
    expect_exit(STRINGS("health", "--port", port), 1, "did not answer");
    server_stop(&server);

    expect_exit(
        STRINGS("serve", "--port", "0", "--tls-cert", key.path, "--tls-key", certificate.path), 2,
        "PEM certificate");
    unlink(certificate.path);
    unlink(key.path);
}
