// The API's tokens. Only their hashes are kept, so neither the database nor a backup gives one
// away.
#pragma once

#include "base/memory.h"
#include "protocol/cipher.h"
#include "server/host/accounts.h"
#include "server/journal/query.h"

enum {
    API_TOKENS_MAX = 100,
    API_TOKEN_NAME_LENGTH_MAX = 32, // shorter than a token, which so cannot be taken for a name
    API_TOKEN_SECRET_SIZE = 32
};

#define API_TOKEN_PREFIX "gatherd_" // for people, and scanners of leaked secrets, to know one by

typedef struct {
    char name[API_TOKEN_NAME_LENGTH_MAX + 1];
    uint8_t hash[32];
    int64_t role; // ROLE_PLAYER runs no command, and only reads the feed
    int64_t created_s;

    Rate requests; // not stored
} ApiToken;

typedef struct {
    ARRAY(ApiToken) list;
    Journal *journal;
} ApiTokens;

typedef struct {
    char text[sizeof API_TOKEN_PREFIX + (size_t)2 * API_TOKEN_SECRET_SIZE];
} ApiSecret;

extern const Table API_TOKENS_TABLE;

void api_tokens_load(ApiTokens *tokens, Journal *journal, RowSource stored);
void api_tokens_free(ApiTokens *tokens);

// Another world has changed those that match the select, which has been read.
void api_tokens_replace(ApiTokens *tokens, const Select *stored);

ApiSecret api_tokens_draw_secret(Entropy *entropy);

// The error never repeats a name that it refuses, which may be a secret in the wrong place.
bool api_tokens_add(ApiTokens *tokens, const char *name, const ApiSecret *secret, Role role,
                    int64_t unix_s, Error *error);

// `token` is one of the list.
void api_tokens_remove(ApiTokens *tokens, ApiToken *token);

// These return NULL if there is none. A token lasts until the next change.
ApiToken *api_tokens_by_name(ApiTokens *tokens, const char *name);
ApiToken *api_tokens_by_secret(ApiTokens *tokens, const char *secret);

// "reader", "moderator", "admin" or "operator".
const char *api_tokens_role_word(Role role);
