// The players' password: how /Set stores it, and how a guess is checked.
//
// Passwords are compared in Unicode's NFKC, since keyboards differ in how they spell one letter.
#pragma once

#include "protocol/limits.h"
#include "server/host/services.h"

enum {
    PASSWORD_SALT_SIZE = 16
};

// Argon2id, in the usual text form. That of no password is empty.
typedef struct {
    char text[128];
} PasswordHash;

// These two take tens of milliseconds, so they are for start-up and for other threads.
PasswordHash password_hash(const char *password, const uint8_t salt[PASSWORD_SALT_SIZE]);
bool password_has_hash(const char *password, const char *hash);

bool password_is_hash(const char *text);

typedef enum {
    GUESS_RIGHT,
    GUESS_WRONG,
    GUESS_PENDING // ask again once the checker `has_news`
} GuessResult;

// Tries one guess at a time against a stored hash, on another thread. Once one was right it knows
// the password, and answers at once. Start with a zeroed one, which must not move.
typedef struct {
    char hash[PASSWORD_LENGTH_MAX + 1]; // that the rest is about
    char guess[PASSWORD_LENGTH_MAX + 1];
    bool is_right;
    bool is_busy; // so the other thread has the members above
    bool has_news;
} PasswordChecker;

GuessResult password_check(PasswordChecker *checker, const Settings *settings,
                           const Services *services, const char *guess);
