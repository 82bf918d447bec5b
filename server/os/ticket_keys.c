#include "server/os/ticket_keys.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/text_file.h"
#include "platform/file.h"

#include <cjose/cjose.h>
#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

// A ticket names its own algorithm, so that is believed only as far as it suits a key of ours.
// There is no `none` here, and no HMAC, for which a public key could be passed off as the secret.
typedef struct {
    const char *name;
    const char *key_type;
    const char *curve;
} Algorithm;

static const Algorithm ALGORITHMS[] = {
    {"RS256", "RSA", ""},     {"RS384", "RSA", ""},     {"RS512", "RSA", ""},
    {"PS256", "RSA", ""},     {"PS384", "RSA", ""},     {"PS512", "RSA", ""},
    {"ES256", "EC", "P-256"}, {"ES384", "EC", "P-384"}, {"ES512", "EC", "P-521"}};

typedef struct {
    const cJSON *json; // in the document
    cjose_jwk_t *jwk;
} TicketKey;

struct TicketKeys {
    cJSON *document;
    ARRAY(TicketKey) list;
};

// Empty if there is none.
static const char *member(const cJSON *key, const char *name) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(key, name));
    return text ? text : "";
}

static bool is_absent_or(const cJSON *key, const char *name, const char *value) {
    return !*member(key, name) || strcmp(member(key, name), value) == 0;
}

static bool suits(const cJSON *key, const Algorithm *algorithm) {
    return strcmp(member(key, "kty"), algorithm->key_type) == 0 &&
           strcmp(member(key, "crv"), algorithm->curve) == 0 &&
           is_absent_or(key, "alg", algorithm->name) && is_absent_or(key, "use", "sig");
}

// cjose 0.6 aborts on base64 in which one character is left over before the padding. Dots part
// the pieces of a ticket.
static bool is_safe_to_decode(const char *text) {
    for (const char *piece = text; *piece; piece += *piece == '.') {
        size_t length = strcspn(piece, ".=");
        if (piece[length] == '=' && length % 4 == 1) {
            return false;
        }
        piece += strcspn(piece, ".");
    }
    return true;
}

// --- Reading the keys. ---

// cjose is given only what has been checked, since it might read a member that is there twice
// otherwise than we do. Returns NULL if the key is not valid.
static cjose_jwk_t *import_public_key(const cJSON *key) {
    static const char *const MEMBERS[] = {"kty", "crv", "n", "e", "x", "y"};
    cJSON *checked = cJSON_CreateObject();
    bool is_safe = true;
    for (size_t i = 0; i < COUNT_OF(MEMBERS); i++) {
        const char *value = member(key, MEMBERS[i]);
        is_safe &= is_safe_to_decode(value);
        memory_require(!*value || cJSON_AddStringToObject(checked, MEMBERS[i], value));
    }
    char *text = cJSON_PrintUnformatted(checked);
    memory_require(text);
    cjose_jwk_t *jwk = is_safe ? cjose_jwk_import(text, strlen(text), NULL) : NULL;
    free(text);
    cJSON_Delete(checked);
    return jwk;
}

static bool is_for_tickets(const cJSON *key) {
    for (size_t i = 0; i < COUNT_OF(ALGORITHMS); i++) {
        if (suits(key, &ALGORITHMS[i])) {
            return true;
        }
    }
    return false;
}

static bool add_key(TicketKeys *keys, const cJSON *key, Error *error) {
    if (*member(key, "d")) {
        return error_set(error, "is a private key; this file takes only the public halves");
    }
    if (keys->list.count == TICKET_KEYS_MAX) {
        return error_set(error, "is past the limit of %d keys", TICKET_KEYS_MAX);
    }
    cjose_jwk_t *jwk = import_public_key(key);
    if (!jwk) {
        return error_set(error, "is not a valid %s key", member(key, "kty"));
    }
    ARRAY_PUSH(&keys->list, (TicketKey){key, jwk});
    bool is_rsa = cjose_jwk_get_kty(jwk, NULL) == CJOSE_JWK_KTY_RSA;
    return !is_rsa || cjose_jwk_get_keysize(jwk, NULL) >= TICKET_RSA_BITS_MIN ||
           error_set(error, "has under %d bits", TICKET_RSA_BITS_MIN);
}

static bool add_keys(TicketKeys *keys, Error *error) {
    const cJSON *array = cJSON_GetObjectItemCaseSensitive(keys->document, "keys");
    if (!cJSON_IsArray(array)) {
        return error_set(error, "it is not a JWKS, which is JSON of the form {\"keys\":[...]}%s",
                         *member(keys->document, "jwks_uri") ? "; fetch its jwks_uri instead" : "");
    }
    int number = 1;
    for (const cJSON *key = array->child; key; key = key->next, number++) {
        if (is_for_tickets(key) && !add_key(keys, key, error)) {
            return error_set(error, "its key %d %s", number, error->message);
        }
    }
    return keys->list.count > 0 ||
           error_set(error, "it has no key for signatures that is RSA, P-256, P-384 or P-521");
}

TicketKeys *ticket_keys_parse(const void *file, size_t size, Error *error) {
    Buffer text = {0};
    TicketKeys *keys = memory_alloc(1, sizeof *keys);
    bool is_decoded = text_file_decode(file, size, &text, error);
    keys->document = cJSON_ParseWithOpts(buffer_text(&text), NULL, true);
    buffer_free(&text);
    if (!is_decoded || !add_keys(keys, error)) {
        ticket_keys_destroy(keys);
        return NULL;
    }
    return keys;
}

TicketKeys *ticket_keys_read(const char *path, Error *error) {
    Buffer file = {0};
    TicketKeys *keys = NULL;
    if (strstr(path, "://")) {
        error_set(error, "it is the path of a file, and the server fetches nothing; save %s", path);
    } else if (file_read(path, TICKET_KEYS_FILE_SIZE_MAX, &file, error) &&
               !(keys = ticket_keys_parse(buffer_text(&file), file.size, error))) {
        error_set(error, "%s: %s", path, error->message);
    }
    buffer_free(&file);
    return keys;
}

void ticket_keys_destroy(TicketKeys *keys) {
    if (!keys) {
        return;
    }
    for (size_t i = 0; i < keys->list.count; i++) {
        cjose_jwk_release(keys->list.items[i].jwk);
    }
    free(keys->list.items);
    cJSON_Delete(keys->document);
    free(keys);
}

// --- Checking a ticket. ---

static const Algorithm *find_algorithm(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(ALGORITHMS); i++) {
        if (strcmp(name, ALGORITHMS[i].name) == 0) {
            return &ALGORITHMS[i];
        }
    }
    return NULL;
}

static bool check_signature(const TicketKeys *keys, cjose_jws_t *jws, Error *error) {
    cjose_header_t *header = cjose_jws_get_protected(jws);
    const Algorithm *algorithm = find_algorithm(cjose_header_get(header, "alg", NULL));
    const char *key_id = cjose_header_get(header, "kid", NULL);
    if (!algorithm) {
        return error_set(error, "it is not signed with RSA or ECDSA, such as RS256 or ES256");
    }
    char *extensions = cjose_header_get_raw(header, "crit", NULL);
    bool has_extensions = extensions != NULL;
    free(extensions);
    if (has_extensions) {
        return error_set(error, "it needs an extension (crit), and the server has none");
    }
    bool has_key = false;
    for (size_t i = 0; i < keys->list.count; i++) {
        const TicketKey *key = &keys->list.items[i];
        if (suits(key->json, algorithm) && (!key_id || is_absent_or(key->json, "kid", key_id))) {
            has_key = true;
            if (cjose_jws_verify(jws, key->jwk, NULL)) {
                return true;
            }
        }
    }
    return has_key
               ? error_set(error, "its signature is wrong")
               : error_set(error, "the server has no %s key with its id (kid)", algorithm->name);
}

bool ticket_keys_verify(const TicketKeys *keys, const char *ticket, Buffer *claims, Error *error) {
    static const char BLANKS[] = " \t\r\n"; // as around one that was read from a file
    ticket += strspn(ticket, BLANKS);
    size_t length = strcspn(ticket, BLANKS);
    bool is_one_word = ticket[length + strspn(ticket + length, BLANKS)] == '\0';
    bool may_import = is_one_word && length > 0 && is_safe_to_decode(ticket);
    cjose_jws_t *jws = may_import ? cjose_jws_import(ticket, length, NULL) : NULL;
    if (!jws) {
        return error_set(error, "it is not a JWT signed with RSA or ECDSA");
    }
    uint8_t *payload = NULL;
    size_t size = 0;
    bool is_good = check_signature(keys, jws, error) &&
                   ((cjose_jws_get_plaintext(jws, &payload, &size, NULL) &&
                     text_is_valid((const char *)payload, size)) ||
                    error_set(error, "its claims are not UTF-8"));
    if (is_good) {
        buffer_append(claims, payload, size);
    }
    cjose_jws_release(jws);
    return is_good;
}
