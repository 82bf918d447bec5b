#include "server/host/api/tokens.h"

#include "base/text.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

static const Column COLUMNS[] = {
    COLUMN(ApiToken, name, COLUMN_TEXT), COLUMN(ApiToken, hash, COLUMN_BLOB),
    COLUMN(ApiToken, role, COLUMN_INTEGER), COLUMN(ApiToken, created_s, COLUMN_INTEGER)};
const Table API_TOKENS_TABLE = {"api_tokens", sizeof(ApiToken), COLUMNS, COUNT_OF(COLUMNS), 1};

static bool load_row(void *context, const void *row, Error *error) {
    ApiTokens *tokens = context;
    const ApiToken *token = row;
    if (token->role < ROLE_PLAYER || token->role > ROLE_OPERATOR) {
        return error_set(error, "its role is unknown");
    }
    ARRAY_PUSH(&tokens->list, *token);
    return true;
}

void api_tokens_load(ApiTokens *tokens, Journal *journal, RowSource stored) {
    *tokens = (ApiTokens){.journal = journal};
    stored.read(stored.source, &API_TOKENS_TABLE, load_row, tokens);
}

void api_tokens_replace(ApiTokens *tokens, const Select *stored) {
    size_t kept = 0;
    for (size_t i = 0; i < tokens->list.count; i++) {
        if (!query_matches(stored, &tokens->list.items[i])) {
            tokens->list.items[kept++] = tokens->list.items[i];
        }
    }
    tokens->list.count = kept;
    for (size_t i = 0; i < select_row_count(stored); i++) {
        load_row(tokens, select_row(stored, i), &(Error){0});
    }
}

void api_tokens_free(ApiTokens *tokens) {
    free(tokens->list.items);
}

ApiSecret api_tokens_draw_secret(Entropy *entropy) {
    uint8_t bytes[API_TOKEN_SECRET_SIZE];
    entropy_draw(entropy, bytes, sizeof bytes);
    ApiSecret secret = {API_TOKEN_PREFIX};
    size_t at = strlen(secret.text);
    sodium_bin2hex(secret.text + at, sizeof secret.text - at, bytes, sizeof bytes);
    return secret;
}

static bool is_good_name(const char *name) {
    size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-");
    return length > 0 && length <= API_TOKEN_NAME_LENGTH_MAX && name[length] == '\0';
}

bool api_tokens_add(ApiTokens *tokens, const char *name, const ApiSecret *secret, Role role,
                    int64_t unix_s, Error *error) {
    if (!is_good_name(name)) {
        return error_set(error, "a token's name has 1 to %d of A-Z, a-z, 0-9, dot, - and _",
                         API_TOKEN_NAME_LENGTH_MAX);
    }
    if (api_tokens_by_name(tokens, name)) {
        return error_set(error, "there is a token called %s; /RevokeApiToken ends it", name);
    }
    if (tokens->list.count >= API_TOKENS_MAX) {
        return error_set(error, "there are %d tokens, which is the limit", API_TOKENS_MAX);
    }
    ApiToken token = {.role = role, .created_s = unix_s};
    text_copy(token.name, sizeof token.name, name);
    // A secret of 256 random bits cannot be guessed, so it needs no salt and no slow hash.
    crypto_hash_sha256(token.hash, (const uint8_t *)secret->text, strlen(secret->text));
    ARRAY_PUSH(&tokens->list, token);
    journal_put(tokens->journal, &API_TOKENS_TABLE, &token);
    return true;
}

void api_tokens_remove(ApiTokens *tokens, ApiToken *token) {
    journal_delete(tokens->journal, &API_TOKENS_TABLE, token, API_TOKENS_TABLE.key_count);
    size_t index = (size_t)(token - tokens->list.items);
    memmove(token, token + 1, (--tokens->list.count - index) * sizeof *token);
}

ApiToken *api_tokens_by_name(ApiTokens *tokens, const char *name) {
    for (size_t i = 0; i < tokens->list.count; i++) {
        if (text_equal_nocase(tokens->list.items[i].name, name)) {
            return &tokens->list.items[i];
        }
    }
    return NULL;
}

ApiToken *api_tokens_by_secret(ApiTokens *tokens, const char *secret) {
    uint8_t hash[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(hash, (const uint8_t *)secret, strlen(secret));
    for (size_t i = 0; i < tokens->list.count; i++) {
        if (sodium_memcmp(tokens->list.items[i].hash, hash, sizeof hash) == 0) {
            return &tokens->list.items[i];
        }
    }
    return NULL;
}

const char *api_tokens_role_word(Role role) {
    return role == ROLE_PLAYER ? "reader" : accounts_role_word(role);
}
