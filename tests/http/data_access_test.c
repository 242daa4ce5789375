/* Who reaches stored runs: other users of the machine, proxies and other sites' pages. */
#include "server/http/address.h"
#include "server/http/socket_owner.h"
#include "tests/http/checks.h"

#include <criterion/criterion.h>
#include <stdcountof.h>
#include <unistd.h>

#define RUN "/v1/runs/r"

static constexpr uid_t OTHER_USER = 54321;

TestSuite(data_access, .timeout = 120);

static test_server server_with_a_run(const char *const *flags)
{
    test_server server = server_start(flags);
    http_request upload = {"POST", RUN "/batches", STRINGS("Authorization: Bearer t"),
                           .body = SMALL_BATCH};
    expect_status(http_send(&server, upload), 201);
    return server;
}

static http_reply get_run(const test_server *server, const char *const *headers)
{
    return http_send(server, (http_request){.path = RUN, .headers = headers});
}

static void expect_forbidden(http_reply reply, const char *cure)
{
    cr_expect(strstr(http_text(&reply, "detail"), cure), "no %s in %.500s", cure, reply.body);
    expect_problem(reply, 403, "forbidden");
}

static http_reply send_as_other_user(const test_server *server, http_request request)
{
    cr_assert(seteuid(OTHER_USER) == 0);
    http_reply reply = http_send(server, request);
    cr_assert(seteuid(0) == 0);
    return reply;
}

Test(data_access, another_user_needs_the_token)
{
    if (geteuid() != 0)
        cr_skip_test("Only root can act as another user.");
    test_server server = server_with_a_run(nullptr);
    expect_forbidden(send_as_other_user(&server, (http_request){"DELETE", .path = RUN}), "--token");
    expect_forbidden(send_as_other_user(&server, (http_request){.path = "/v1/runs"}), "--token");
    expect_auroc(send_as_other_user(&server, (http_request){.path = EVALUATE, .body = SMALL_BATCH}),
                 SMALL_AUROC);
    expect_auroc(http_get(&server, RUN), SMALL_AUROC);
    server_stop(&server);

    server = server_with_a_run(STRINGS("--token", "t"));
    http_request with_token = {.path = RUN,
                               .headers = STRINGS("Authorization: Bearer t", "Via: 1.1 a")};
    expect_auroc(send_as_other_user(&server, with_token), SMALL_AUROC);
    server_stop(&server);
}

Test(data_access, a_socket_has_an_owner_only_while_it_is_open)
{
    const struct {
        const char *listening, *dialled;
    } cases[] = {
        {"127.0.0.1", "127.0.0.1"},
        {"::1", "::1"},
        {"127.0.0.1", "::ffff:127.0.0.1"}, /* as Java connects */
        {"::ffff:127.0.0.1", "127.0.0.1"},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        address bound;
        problem failure;
        int listening = listen_on(cases[i].listening, 0, &bound, &failure);
        int peer = listening < 0 ? -1 : connect_to(cases[i].dialled, bound.port, 60, &failure);
        if (i > 0 && peer < 0)
            cr_skip_test("%s", failure.detail);
        int accepted = accept(listening, nullptr, nullptr);
        uid_t owner = OTHER_USER;
        cr_expect(find_peer_owner(accepted, &owner) && owner == geteuid(), "case %zu", i);
        close(peer);
        cr_expect(!find_peer_owner(accepted, &owner), "case %zu", i);
        close(accepted);
        close(listening);
    }
}

Test(data_access, a_forwarded_request_needs_the_token)
{
    test_server server = server_with_a_run(nullptr);
    const char *const forwarding[] = {"Forwarded: for=192.0.2.1", "X-Forwarded-For: 127.0.0.1",
                                      "x-forwarded-proto: https", "X-Real-IP: 192.0.2.1",
                                      "VIA: 1.1 a"};
    for (size_t i = 0; i < countof(forwarding); i++)
        expect_forbidden(get_run(&server, STRINGS(forwarding[i])), "--token");
    expect_auroc(get_run(&server, STRINGS("Viable: yes")), SMALL_AUROC);
    server_stop(&server);
}

Test(data_access, other_sites_may_link_and_only_listed_ones_may_embed)
{
    test_server server = server_with_a_run(STRINGS("--cors-origins", "https://a.example"));
    const struct {
        const char *site, *destination, *source;
        const char *policy; /* NULL if refused */
    } cases[] = {
        {"cross-site", "image", "Referer:", nullptr},
        {"cross-site", "image", "Referer: https://a.example.org/", nullptr},
        {"cross-site", "image", "Referer: https://b.example/https://a.example", nullptr},
        {"cross-site", "iframe", "Referer: https://b.example/", nullptr},
        {"same-site", "image", "Referer: http://127.0.0.1:1/", nullptr},
        {"cross-site", "image", "Referer: https://a.example/board", "cross-origin"},
        {"cross-site", "empty", "Origin: https://a.example", "cross-origin"},
        {"cross-site", "document", "Referer: https://b.example/", "same-origin"},
        {"same-origin", "image", "Referer:", "same-origin"},
        {"none", "document", "Referer:", "same-origin"},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        char site[64], destination[64];
        snprintf(site, sizeof site, "Sec-Fetch-Site: %s", cases[i].site);
        snprintf(destination, sizeof destination, "Sec-Fetch-Dest: %s", cases[i].destination);
        http_reply reply = get_run(&server, STRINGS(site, destination, cases[i].source));
        if (cases[i].policy) {
            expect_header(&reply, "cross-origin-resource-policy", cases[i].policy);
            expect_auroc(reply, SMALL_AUROC);
        } else {
            expect_forbidden(reply, "--cors-origins");
        }
    }
    server_stop(&server);
}

Test(data_access, a_form_on_another_site_may_evaluate_but_not_store)
{
    test_server server = server_start(STRINGS("--token", "t"));
    http_request form = {.path = EVALUATE,
                         .headers =
                             STRINGS("Authorization: Bearer t", "Origin: https://b.example",
                                     "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"),
                         .body = SMALL_BATCH};
    expect_auroc(http_send(&server, form), SMALL_AUROC);
    form.path = RUN "/batches";
    expect_forbidden(http_send(&server, form), "--cors-origins");
    server_stop(&server);
}
