// What a game's backend hands the server: requests to the API, a JWKS file and login tickets.
#include "base/text.h"
#include "server/host/access/tickets.h"
#include "server/host/api.h"
#include "server/host/host_state.h"
#include "server/os/ticket_keys.h"
#include "tests/fuzz/fuzz.h"
#include "tests/sim/sim.h"

#include <stdlib.h>
#include <string.h>

static char *next_text(FuzzBytes *input) {
    FuzzBytes piece = {input->data, 0};
    fuzz_next_piece(input, &piece);
    return fuzz_copy_text(piece);
}

static void check_response(void *count, const HttpResponse *response) {
    cJSON *json = cJSON_Parse(response->json);
    FUZZ_REQUIRE(cJSON_IsObject(json) && text_is_valid(response->json, strlen(response->json)));
    FUZZ_REQUIRE(response->status == HTTP_OK || cJSON_HasObjectItem(json, "code"));
    cJSON_Delete(json);
    ++*(int *)count;
}

static void read_empty_feed(void *context, FeedQuery query, FeedRead *done, void *request) {
    (void)context;
    FUZZ_REQUIRE(query.after >= FEED_FROM_OLDEST && query.limit >= 1 &&
                 query.limit <= FEED_PAGE_MAX);
    done(request, &(FeedPage){0}, NULL);
}

// The pieces are a query for the feed, then a command's idempotency key and its body. A reader's
// token runs no command; those have a target of their own.
static int run_api(const uint8_t *data, size_t size) {
    FuzzBytes input = {data, size};
    char *query = next_text(&input);
    char *key = next_text(&input);
    char *body = next_text(&input);
    Sim *sim = sim_create(&(SimDef){0});
    sim->host->services.read_feed = read_empty_feed;
    FUZZ_REQUIRE(
        api_tokens_add(api_tokens(sim->host->api), "a", &(ApiSecret){"s"}, ROLE_PLAYER, 0, NULL));
    int count = 0;
    api_handle(sim->host, &(HttpRequest){HTTP_GET, "/v1/events", query, "Bearer s", NULL, "", 0},
               check_response, &count);
    api_handle(sim->host,
               &(HttpRequest){HTTP_POST, "/v1/commands", "", "Bearer s", key, body, strlen(body)},
               check_response, &count);
    FUZZ_REQUIRE(count == 2);
    sim_destroy(sim);
    free(query);
    free(key);
    free(body);
    return 0;
}

static void sow_api(FuzzCorpus *corpus) {
    fuzz_append_json(fuzz_new_seed(corpus), "after=12&limit=5" FUZZ_MARK "order 1" FUZZ_MARK
                                            "{'command':['Give','Ann','logs','3']}");
    fuzz_add_words(corpus, "after= limit= \\u0000 \\ud800");
}

const FuzzTarget FUZZ_API = {"api", run_api, sow_api};

static void take_as_signed(void *context, const char *ticket, TicketVerified *done, void *request) {
    (void)context;
    done(request, ticket, text_is_valid(ticket, strlen(ticket)) ? NULL : "it is not UTF-8");
}

static void judge_claims(const char *claims) {
    static const Settings SETTINGS_IN_FORCE = {.ticket_issuer = "us", .ticket_audience = "game"};
    bool has_news = false;
    Ticket *ticket = ticket_create(&has_news);
    ticket_append(ticket, claims, strlen(claims));
    FUZZ_REQUIRE(ticket_is_ready(ticket, &(Services){.verify_ticket = take_as_signed}));
    char subject[SUBJECT_LENGTH_MAX + 1] = "";
    Error why = {""};
    bool is_refused = ticket_judge(ticket, &SETTINGS_IN_FORCE, 1000, subject, &why);
    FUZZ_REQUIRE(is_refused ? why.message[0] != '\0' : ticket_subject_is_valid(subject));
    ticket_release(ticket);
}

// The pieces are a JWKS file, a ticket, and claims, since no mutation leaves a signature good.
static int run_tickets(const uint8_t *data, size_t size) {
    FuzzBytes input = {data, size};
    char *file = next_text(&input);
    char *ticket = next_text(&input);
    char *claims = next_text(&input);
    Error error = {""};
    Buffer payload = {0};
    TicketKeys *keys = ticket_keys_parse(file, strlen(file), &error);
    FUZZ_REQUIRE((keys && ticket_keys_verify(keys, ticket, &payload, &error)) || error.message[0]);
    ticket_keys_destroy(keys);
    buffer_free(&payload);
    judge_claims(claims);
    free(file);
    free(ticket);
    free(claims);
    return 0;
}

// The key is the curve's base point.
static void sow_tickets(FuzzCorpus *corpus) {
    fuzz_append_json(
        fuzz_new_seed(corpus),
        "{'keys':[{'kty':'EC','crv':'P-256','x':'axfR8uEsQkf4vOblY6RA8ncDfYEt6zOg9KE5RdiYwpY',"
        "'y':'T-NC4v4af5uO5-tKfA-eFivOM1drMV7Oy7ZAaDe_UfU'}]}" FUZZ_MARK
        "eyJhbGciOiJFUzI1NiJ9.e30.AAAA" FUZZ_MARK
        "{'iss':'us','aud':['game'],'sub':'1','exp':2000,'nbf':900}");
    fuzz_append_json(fuzz_new_seed(corpus),
                     "{'keys':[{'kty':'RSA','n':'AQAB','n':'A===','e':'A=','p':'A='}]}");
    fuzz_add_words(corpus, "RSA P-384 \"kid\" \"alg\" \"use\" \"n\" \"e\" \\u0000 1e999");
}

const FuzzTarget FUZZ_TICKETS = {"tickets", run_tickets, sow_tickets};
