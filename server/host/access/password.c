#include "server/host/access/password.h"

#include "base/memory.h"
#include "base/text.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

// The least that OWASP advises for Argon2id. Each hash names its own, so these may rise.
enum {
    ARGON_PASSES = 2,
    ARGON_MEMORY_KIB = 19 * 1024,
    ARGON_OUTPUT_SIZE = 32,
    BASE64 = sodium_base64_VARIANT_ORIGINAL_NO_PADDING
};

// The caller frees it.
static char *normalise(const char *password) {
    char *normal = (char *)utf8proc_NFKC((const utf8proc_uint8_t *)password);
    return normal ? normal : memory_copy_text(password);
}

// crypto_pwhash_str writes the same text, but draws its own salt, which the core may not.
PasswordHash password_hash(const char *password, const uint8_t salt[PASSWORD_SALT_SIZE]) {
    PasswordHash hash = {""};
    if (!*password) {
        return hash;
    }
    char *normal = normalise(password);
    uint8_t output[ARGON_OUTPUT_SIZE];
    memory_require(crypto_pwhash(output, sizeof output, normal, strlen(normal), salt, ARGON_PASSES,
                                 (size_t)ARGON_MEMORY_KIB * 1024,
                                 crypto_pwhash_ALG_ARGON2ID13) == 0);
    free(normal);
    char salt_text[sodium_base64_ENCODED_LEN(PASSWORD_SALT_SIZE, BASE64)];
    char output_text[sodium_base64_ENCODED_LEN(ARGON_OUTPUT_SIZE, BASE64)];
    text_format(hash.text, sizeof hash.text, crypto_pwhash_STRPREFIX "v=19$m=%d,t=%d,p=1$%s$%s",
                ARGON_MEMORY_KIB, ARGON_PASSES,
                sodium_bin2base64(salt_text, sizeof salt_text, salt, PASSWORD_SALT_SIZE, BASE64),
                sodium_bin2base64(output_text, sizeof output_text, output, sizeof output, BASE64));
    return hash;
}

bool password_has_hash(const char *password, const char *hash) {
    char *normal = normalise(password);
    bool matches = *hash ? crypto_pwhash_str_verify(hash, normal, strlen(normal)) == 0 : !*normal;
    free(normal);
    return matches;
}

bool password_is_hash(const char *text) {
    return strncmp(text, crypto_pwhash_STRPREFIX, strlen(crypto_pwhash_STRPREFIX)) == 0;
}

// Digests are compared, so that the time taken says nothing of where the two differ.
static bool are_same(const char *a, const char *b) {
    const char *passwords[] = {a, b};
    uint8_t digests[2][crypto_hash_sha256_BYTES];
    for (size_t i = 0; i < 2; i++) {
        char *normal = normalise(passwords[i]);
        crypto_hash_sha256(digests[i], (const uint8_t *)normal, strlen(normal));
        free(normal);
    }
    return sodium_memcmp(digests[0], digests[1], sizeof digests[0]) == 0;
}

static void verify(void *request) {
    PasswordChecker *checker = request;
    checker->is_right = password_has_hash(checker->guess, checker->hash);
}

static void verified(void *request) {
    PasswordChecker *checker = request;
    checker->is_busy = false;
    checker->has_news = true;
}

GuessResult password_check(PasswordChecker *checker, const Settings *settings,
                           const Services *services, const char *guess) {
    const char *password = settings->password;
    if (!password_is_hash(password)) {
        return are_same(guess, password) ? GUESS_RIGHT : GUESS_WRONG;
    }
    if (checker->is_busy) {
        return GUESS_PENDING;
    }
    if (strcmp(checker->hash, password) == 0) {
        if (are_same(guess, checker->guess)) {
            return checker->is_right ? GUESS_RIGHT : GUESS_WRONG;
        }
        if (checker->is_right) {
            return GUESS_WRONG;
        }
    }
    // Whoever waits for the last result has yet to read it.
    if (!checker->has_news) {
        text_copy(checker->hash, sizeof checker->hash, password);
        text_copy(checker->guess, sizeof checker->guess, guess);
        checker->is_busy = true;
        services->run_job(services->context, verify, verified, checker);
    }
    return GUESS_PENDING;
}
