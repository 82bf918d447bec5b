// A command with an idempotency key is carried out once because of three things. Its receipt goes
// into the batch that holds its changes. Every request looks for a receipt before it runs. And it
// looks only when each earlier request with its key has ended, and any receipt of theirs is on
// disk.
#include "server/host/api.h"

#include "base/json_print.h"
#include "base/number.h"
#include "base/text.h"
#include "protocol/json.h"
#include "server/host/api/events.h"
#include "server/host/api/receipts.h"
#include "server/host/console.h"
#include "server/host/console/call.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// One request, until it is settled.
typedef struct {
    Host *host;
    ApiRespond *respond; // NULL once it has been answered
    void *caller;
    Actor actor;

    // Of a command.
    cJSON *body;
    ARRAY(const char *) words; // in the body
    bool has_key;
    bool is_queued;         // behind another with its key
    Receipt receipt;        // that it looks for, and else leaves
    CommitNumber stored_in; // of that receipt, once it has left it

    // Of a reading of the feed, while it waits for the names of its players.
    FeedPage page;
    Fetch fetch;
} Exchange;

struct Api {
    ApiTokens tokens;
    ARRAY(Exchange *) exchanges; // oldest first
};

Api *api_create(Journal *journal, RowSource stored) {
    Api *api = memory_alloc(1, sizeof *api);
    api_tokens_load(&api->tokens, journal, stored);
    return api;
}

static void free_exchange(Exchange *exchange) {
    feed_page_free(&exchange->page);
    fetch_clear(&exchange->fetch);
    cJSON_Delete(exchange->body);
    free(exchange->words.items);
    free(exchange);
}

void api_destroy(Api *api) {
    for (size_t i = 0; i < api->exchanges.count; i++) {
        free_exchange(api->exchanges.items[i]);
    }
    free(api->exchanges.items);
    api_tokens_free(&api->tokens);
    free(api);
}

ApiTokens *api_tokens(Api *api) {
    return &api->tokens;
}

// --- Responses. ---

typedef struct {
    HttpResponse response; // less its JSON
    const char *code;
} Problem;

static const Problem INVALID = {{.status = HTTP_BAD_REQUEST}, "invalid"};
static const Problem UNAUTHORIZED = {{HTTP_UNAUTHORIZED, .header = {"www-authenticate:", "Bearer"}},
                                     "unauthorized"};
static const Problem FORBIDDEN = {{.status = HTTP_FORBIDDEN}, "forbidden"};
static const Problem NOT_FOUND = {{.status = HTTP_NOT_FOUND}, "notFound"};
static const Problem NO_PLAYER = {{.status = HTTP_NOT_FOUND}, "noPlayer"};
static const Problem UNKNOWN_CURSOR = {{.status = HTTP_CONFLICT}, "unknownCursor"};
static const Problem BEHIND = {{.status = HTTP_GONE}, "behind"};
static const Problem REFUSED = {{.status = HTTP_UNPROCESSABLE}, "refused"};
static const Problem KEY_REUSED = {{.status = HTTP_UNPROCESSABLE}, "keyReused"};
static const Problem TOO_FAST = {{HTTP_TOO_MANY_REQUESTS, .header = {"retry-after:", "1"}}, "rate"};
static const Problem UNAVAILABLE = {{HTTP_UNAVAILABLE, .header = {"retry-after:", "1"}},
                                    "unavailable"};
static const Problem UNSAVED = {{.status = HTTP_UNAVAILABLE}, "unsaved"};

static const HttpResponse REPLAYED = {HTTP_OK, .header = {"idempotent-replayed:", "true"}};

static void send_response(Exchange *exchange, HttpResponse response, const char *json) {
    assert(exchange->respond);
    response.json = json;
    exchange->respond(exchange->caller, &response);
    exchange->respond = NULL;
}

// These two delete the JSON.
static void send_json(Exchange *exchange, HttpResponse response, cJSON *json) {
    Buffer text = {0};
    json_print_line(json, &text);
    send_response(exchange, response, buffer_text(&text));
    buffer_free(&text);
}

static void send_problem(Exchange *exchange, const Problem *problem, cJSON *json) {
    json_text(json, "code", problem->code);
    send_json(exchange, problem->response, json);
}

static cJSON *error_json(const char *sentence) {
    cJSON *json = cJSON_CreateObject();
    json_text(json, "error", sentence);
    return json;
}

static void refuse(Exchange *exchange, const Problem *problem, const char *sentence) {
    send_problem(exchange, problem, error_json(sentence));
}

static void refuse_for_database(Exchange *exchange, const char *failure) {
    Error why;
    error_set(&why, "cannot use the database: %s", failure);
    refuse(exchange, &UNAVAILABLE, why.message);
}

// --- POST /v1/commands. ---

static void on_answer(void *caller, const ConsoleAnswer *answer) {
    static const Problem *const PROBLEMS[] = {
        [FAILURE_REFUSED] = &REFUSED,         [FAILURE_INVALID] = &INVALID,
        [FAILURE_FORBIDDEN] = &FORBIDDEN,     [FAILURE_NO_PLAYER] = &NO_PLAYER,
        [FAILURE_UNAVAILABLE] = &UNAVAILABLE, [FAILURE_UNSAVED] = &UNSAVED};
    if (answer->ok) {
        send_response(caller, answer->is_replay ? REPLAYED : (HttpResponse){.status = HTTP_OK},
                      answer->text);
    } else {
        send_problem(caller, PROBLEMS[answer->failure], cJSON_Parse(answer->text));
    }
}

static void leave_receipt(void *caller, const Call *call) {
    Exchange *exchange = caller;
    exchange->stored_in = receipt_store(&exchange->receipt, call);
}

static void run_command(Exchange *exchange) {
    console_run(exchange->host,
                &(ConsoleCall){.actor = exchange->actor,
                               .words = exchange->words.items,
                               .word_count = exchange->words.count,
                               .json = true,
                               .answer = on_answer,
                               .took_effect = exchange->has_key ? leave_receipt : NULL,
                               .caller = exchange,
                               .receipt = exchange->has_key ? &exchange->receipt : NULL});
}

static void on_receipt_sought(void *request, const LogPage *page, const char *failure) {
    Exchange *exchange = request;
    const Receipt *found = page->rows.size > 0 ? (const void *)page->rows.data : NULL;
    if (failure) {
        refuse_for_database(exchange, failure);
    } else if (!found) {
        run_command(exchange);
    } else if (!receipt_is_for_same_command(found, &exchange->receipt)) {
        refuse(exchange, &KEY_REUSED, "that Idempotency-Key was used for another command");
    } else if (exchange->actor.role < found->role) {
        refuse(exchange, &FORBIDDEN, "this token's role may not run that command");
    } else {
        send_response(exchange, REPLAYED, found->answer);
    }
}

static bool is_settled(const Exchange *exchange) {
    return !exchange->respond && exchange->stored_in <= exchange->host->journal.committed;
}

static bool is_behind_another(const Exchange *exchange) {
    for (Exchange **earlier = exchange->host->api->exchanges.items; *earlier != exchange;
         earlier++) {
        if (!is_settled(*earlier) &&
            strcmp((*earlier)->receipt.key_hash, exchange->receipt.key_hash) == 0) {
            return true;
        }
    }
    return false;
}

static void seek_receipt(Exchange *exchange) {
    const Host *host = exchange->host;
    bool is_behind = is_behind_another(exchange);
    exchange->is_queued = is_behind && !host->journal.failing;
    if (!is_behind) {
        LogQuery query = receipt_query(&exchange->receipt);
        host->services.read_log(host->services.context, &query, on_receipt_sought, exchange);
    } else if (host->journal.failing) {
        refuse_for_database(exchange, host->storage_failure.message);
    }
}

static bool read_words(Exchange *exchange, const HttpRequest *request, Error *error) {
    // cJSON alone would cut a word short at a \u0000, and ignore what follows the object.
    if (!text_is_valid(request->body, request->body_size) ||
        json_check(request->body) != JSON_VALID) {
        return error_set(error, "the body is not JSON in UTF-8");
    }
    exchange->body = cJSON_Parse(request->body);
    const cJSON *words = cJSON_GetObjectItemCaseSensitive(exchange->body, "command");
    if (!cJSON_IsArray(words) || !words->child || cJSON_GetArraySize(exchange->body) != 1) {
        return error_set(error, "the body has one member, as in "
                                "{\"command\":[\"Give\",\"Ann\",\"logs\",\"3\"]}");
    }
    for (const cJSON *word = words->child; word; word = word->next) {
        if (!cJSON_IsString(word)) {
            return error_set(error, "each word of a command is a string, a number too: \"3\"");
        }
        ARRAY_PUSH(&exchange->words, word->valuestring);
    }
    return true;
}

static bool check_key(const char *key, Error *error) {
    return !key || (key[0] && strlen(key) <= IDEMPOTENCY_KEY_LENGTH_MAX) ||
           error_set(error, "an Idempotency-Key has 1 to %d bytes", IDEMPOTENCY_KEY_LENGTH_MAX);
}

static void post_command(Exchange *exchange, const HttpRequest *request) {
    const char *key = request->idempotency_key;
    Error why;
    if (request->query[0]) {
        refuse(exchange, &INVALID, "this path takes no query");
    } else if (!read_words(exchange, request, &why) || !check_key(key, &why)) {
        refuse(exchange, &INVALID, why.message);
    } else if (key) {
        exchange->has_key = true;
        exchange->receipt = receipt_for(key, exchange->words.items, exchange->words.count);
        seek_receipt(exchange);
    } else {
        run_command(exchange);
    }
}

// --- GET /v1/events. ---

static void send_events(Exchange *exchange) {
    Fetch *fetch = &exchange->fetch;
    fetch_begin(fetch, exchange->host);
    for (size_t i = 0; i < exchange->page.entries.count; i++) {
        events_fetch_player(fetch, &exchange->page.entries.items[i]);
    }
    if (fetch->status == FETCH_OK) {
        send_json(exchange, (HttpResponse){.status = HTTP_OK},
                  events_describe_page(fetch, &exchange->page));
    } else if (fetch->status == FETCH_FAILED) {
        refuse(exchange, &UNAVAILABLE, fetch->failure.message);
    }
}

static FeedPage copy_page(const FeedPage *page) {
    FeedPage copy = *page;
    memset(&copy.entries, 0, sizeof copy.entries);
    for (size_t i = 0; i < page->entries.count; i++) {
        FeedEntry entry = page->entries.items[i];
        entry.row =
            memcpy(memory_alloc(1, entry.table->row_size), entry.row, entry.table->row_size);
        ARRAY_PUSH(&copy.entries, entry);
    }
    return copy;
}

static void on_feed_read(void *request, const FeedPage *page, const char *failure) {
    Exchange *exchange = request;
    if (failure) {
        refuse_for_database(exchange, failure);
    } else if (page->status == FEED_OK) {
        exchange->page = copy_page(page);
        send_events(exchange);
    } else {
        bool is_behind = page->status == FEED_BEHIND;
        cJSON *json = error_json(
            is_behind ? "events after that cursor are no longer kept; go on from oldestCursor"
                      : "this world has no such event: it has been restored from a backup that is "
                        "older, or the cursor is another world's");
        json_integer(json, "oldestCursor", page->pruned_id);
        json_integer(json, "latestCursor", page->last_id);
        send_problem(exchange, is_behind ? &BEHIND : &UNKNOWN_CURSOR, json);
    }
}

static bool read_feed_query(const char *text, FeedQuery *query, Error *error) {
    int64_t limit = API_EVENTS_DEFAULT;
    query->after = FEED_FROM_OLDEST;
    while (*text) {
        char pair[64];
        size_t length = strcspn(text, "&");
        bool is_good = text_format(pair, sizeof pair, "%.*s", (int)length, text) &&
                       ((strncmp(pair, "after=", 6) == 0 &&
                         number_parse_integer(pair + 6, 0, INT64_MAX, &query->after)) ||
                        (strncmp(pair, "limit=", 6) == 0 &&
                         number_parse_integer(pair + 6, 1, FEED_PAGE_MAX, &limit)));
        if (!is_good) {
            return error_set(error, "the query takes after=ID, and limit=1 to %d, but not %s",
                             FEED_PAGE_MAX, pair);
        }
        text += length + (text[length] ? 1 : 0);
    }
    query->limit = (size_t)limit;
    return true;
}

static void get_events(Exchange *exchange, const HttpRequest *request) {
    const Services *services = &exchange->host->services;
    FeedQuery query = {0};
    Error why;
    if (exchange->actor.role == ROLE_MODERATOR) { // who may not see /History either
        refuse(exchange, &FORBIDDEN, "the feed is not for a moderator's token");
    } else if (!read_feed_query(request->query, &query, &why)) {
        refuse(exchange, &INVALID, why.message);
    } else {
        services->read_feed(services->context, query, on_feed_read, exchange);
    }
}

// --- Every request. ---

static const struct {
    const char *path;
    HttpMethod method;
    const char *allowed;
    void (*handle)(Exchange *exchange, const HttpRequest *request);
} ENDPOINTS[] = {
    {"/v1/commands", HTTP_POST, "POST", post_command},
    {"/v1/events", HTTP_GET, "GET, HEAD", get_events},
};

static void route(Exchange *exchange, const HttpRequest *request) {
    for (size_t i = 0; i < COUNT_OF(ENDPOINTS); i++) {
        if (strcmp(request->path, ENDPOINTS[i].path) != 0) {
            continue;
        }
        if (request->method == ENDPOINTS[i].method) {
            ENDPOINTS[i].handle(exchange, request);
        } else {
            Problem wrong = {{HTTP_METHOD_NOT_ALLOWED, .header = {"allow:", ENDPOINTS[i].allowed}},
                             "method"};
            refuse(exchange, &wrong, "there are only POST /v1/commands and GET /v1/events");
        }
        return;
    }
    refuse(exchange, &NOT_FOUND, "there are only POST /v1/commands and GET /v1/events");
}

static ApiToken *authenticate(ApiTokens *tokens, const char *authorization) {
    static const char SCHEME[] = "Bearer ";
    if (strncasecmp(authorization, SCHEME, sizeof SCHEME - 1) != 0) {
        return NULL;
    }
    const char *secret = authorization + sizeof SCHEME - 1;
    return api_tokens_by_secret(tokens, secret + strspn(secret, " "));
}

void api_handle(Host *host, const HttpRequest *request, ApiRespond *respond, void *caller) {
    Api *api = host->api;
    Exchange *exchange = memory_alloc(1, sizeof *exchange);
    *exchange = (Exchange){host, respond, .caller = caller};
    ARRAY_PUSH(&api->exchanges, exchange);

    ApiToken *token = authenticate(&api->tokens, request->authorization);
    uint32_t per_s = host->settings->api_requests_per_s;
    if (!token) {
        refuse(exchange, &UNAUTHORIZED,
               "send a token from /ApiToken, as Authorization: Bearer TOKEN");
    } else if (!rate_allow(&token->requests, (RateLimit){US_PER_S / per_s, per_s}, host->now_us)) {
        refuse(exchange, &TOO_FAST, "this token is over Api:uRequestsPerSecond");
    } else if (host->stopping) {
        refuse(exchange, &UNAVAILABLE, "the server is stopping");
    } else if (api->exchanges.count > API_EXCHANGES_MAX) {
        refuse(exchange, &UNAVAILABLE, "too many requests are waiting for the database");
    } else {
        exchange->actor.role = (Role)token->role;
        text_format(exchange->actor.name, sizeof exchange->actor.name, "api:%s", token->name);
        route(exchange, request);
    }
}

uint64_t api_update(Host *host) {
    Api *api = host->api;
    bool has_started_any = false;
    for (size_t i = 0; i < api->exchanges.count; i++) {
        Exchange *exchange = api->exchanges.items[i];
        if (exchange->is_queued) {
            seek_receipt(exchange);
            has_started_any |= !exchange->is_queued;
        } else if (exchange->fetch.status == FETCH_WAITING && fetch_is_ready(&exchange->fetch)) {
            send_events(exchange);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < api->exchanges.count; i++) {
        if (is_settled(api->exchanges.items[i])) {
            free_exchange(api->exchanges.items[i]);
        } else {
            api->exchanges.items[kept++] = api->exchanges.items[i];
        }
    }
    api->exchanges.count = kept;
    return has_started_any ? host->now_us : NEVER_US; // the console may have more to do
}
