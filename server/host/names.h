// Players' names and words: which are acceptable, and which two names are the same or look alike.
#pragma once

#include "base/error.h"
#include "protocol/limits.h"

// Writes the name as it will be shown: composed, with single spaces inside it and nothing
// invisible. It refuses one that has a control character, or that would show nothing.
bool names_clean(const char *typed, char name[NAME_LENGTH_MAX + 1], Error *error);

// What is left of a name after NFKC, case folding, and removing spaces and invisible characters.
// Two names are the same if this is. It is empty for what is not UTF-8. The caller frees it.
char *names_fold(const char *name);

// How a name looks as it is written, in small letters and in capitals: Unicode's confusable
// skeletons (UTS #39). Two names can be taken for each other if they agree in any one of the three.
enum {
    NAME_SKELETON_COUNT = 3
};

typedef struct {
    char *of[NAME_SKELETON_COUNT];
} NameSkeletons;

NameSkeletons names_skeletons(const char *name);
void names_free_skeletons(NameSkeletons *skeletons);

// The same two, as the database keeps them for its indices. Few names fold to more than this, and
// those are cut.
typedef struct {
    char text[4 * (NAME_LENGTH_MAX + 1)];
} FoldedName;

typedef struct {
    int64_t of[NAME_SKELETON_COUNT]; // a names_hash of each skeleton
} NameLooks;

FoldedName names_fold_to_store(const char *name);
NameLooks names_looks(const char *name);

// It is below 0, so it is no player's id, and it differs from one `kind` to another.
int64_t names_hash(size_t kind, const void *data, size_t size);

// Whether a player of this name could pass for the server or its staff.
bool names_is_reserved(const char *name, const char *server_name);

// The id in a name such as "#12", which no player may have; or 0.
uint32_t names_id(const char *name);

// Copies a sentence with its control characters and invalid bytes as spaces, and none at either
// end. Returns false if it had to cut.
bool names_clean_sentence(char *out, size_t out_size, const char *typed);

// What to take out of stored text when an account is erased. It is plain data, so that it can be
// handed to the thread that writes the database.
enum {
    REDACTION_NAMES_MAX = 32
};

typedef struct {
    uint32_t player_id;
    size_t count;
    char names[REDACTION_NAMES_MAX][NAME_LENGTH_MAX + 1]; // that the account has had
} Redaction;

// Puts the player's number in place of each name that stands in `text` as whole words, however it
// is spelt. Returns whether there was one.
bool names_redact(const Redaction *redaction, char *text, size_t text_size);

// The same, for text that is one name and nothing else.
bool names_redact_actor(const Redaction *redaction, char actor[NAME_LENGTH_MAX + 1]);
