#include "server/host/access/passes.h"

#include "base/text.h"
#include "server/host/names.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

enum {
    CODE_GROUP_LENGTH = 4
};

static const Column COLUMNS[] = {COLUMN(Pass, id, COLUMN_BLOB), COLUMN(Pass, kind, COLUMN_INTEGER),
                                 COLUMN(Pass, until_s, COLUMN_INTEGER),
                                 COLUMN(Pass, label, COLUMN_TEXT),
                                 COLUMN(Pass, actor, COLUMN_TEXT)};
static const Table TABLE = {"passes", sizeof(Pass), COLUMNS, COUNT_OF(COLUMNS), 1};

static bool load_row(void *context, const void *row, Error *error) {
    Passes *passes = context;
    const Pass *pass = row;
    if (pass->kind < PASS_INVITE || pass->kind > PASS_KEY) {
        return error_set(error, "its kind is unknown");
    }
    ARRAY_PUSH(&passes->list, *pass);
    return true;
}

void passes_load(Passes *passes, Journal *journal, RowSource stored) {
    *passes = (Passes){.journal = journal};
    stored.read(stored.source, &TABLE, load_row, passes);
}

void passes_free(Passes *passes) {
    free(passes->list.items);
}

// The first group is its label, which leaves 80 secret bits.
InviteCode passes_draw_code(Entropy *entropy) {
    static const char LETTERS[] = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"; // none looks like another
    InviteCode code = {0};
    uint8_t drawn[sizeof code.text - 1];
    entropy_draw(entropy, drawn, sizeof drawn);
    for (size_t i = 0; i < sizeof drawn; i++) {
        bool ends_group = i % (CODE_GROUP_LENGTH + 1) == CODE_GROUP_LENGTH;
        code.text[i] = ends_group ? '-' : LETTERS[drawn[i] % (sizeof LETTERS - 1)];
    }
    return code;
}

Pass pass_for(PassKind kind, const char *text) {
    Pass pass = {.kind = kind, .until_s = FOREVER_S};
    text_copy(pass.label, kind == PASS_INVITE ? CODE_GROUP_LENGTH + 1 : sizeof pass.label, text);

    crypto_hash_sha256_state hash;
    crypto_hash_sha256_init(&hash);
    crypto_hash_sha256_update(&hash, &(uint8_t){kind}, 1);
    char *folded = names_fold(text);
    for (const char *at = folded; *at; at++) {
        if (kind != PASS_INVITE || *at != '-') {
            crypto_hash_sha256_update(&hash, (const uint8_t *)at, 1);
        }
    }
    free(folded);
    crypto_hash_sha256_final(&hash, pass.id);
    return pass;
}

// Removes the pass with the same id as `target`, and all that end by `ended_s`.
static void sweep(Passes *passes, Pass target, int64_t ended_s) {
    size_t kept = 0;
    for (size_t i = 0; i < passes->list.count; i++) {
        const Pass *pass = &passes->list.items[i];
        if (memcmp(pass->id, target.id, PASS_ID_SIZE) == 0 || pass->until_s <= ended_s) {
            journal_delete(passes->journal, &TABLE, pass, 1);
        } else {
            passes->list.items[kept++] = *pass;
        }
    }
    passes->list.count = kept;
}

bool passes_add(Passes *passes, const Pass *pass, int64_t unix_s, Error *error) {
    sweep(passes, *pass, unix_s);
    if (passes->list.count >= PASSES_MAX) {
        return error_set(error, "%d invites and places are unused, which is the limit", PASSES_MAX);
    }
    ARRAY_PUSH(&passes->list, *pass);
    journal_put(passes->journal, &TABLE, pass);
    return true;
}

void passes_remove(Passes *passes, const Pass *pass) {
    sweep(passes, *pass, INT64_MIN);
}

const Pass *passes_find(const Passes *passes, PassKind kind, const char *text, int64_t unix_s) {
    if (passes->list.count == 0) {
        return NULL;
    }
    Pass wanted = pass_for(kind, text);
    for (size_t i = 0; i < passes->list.count; i++) {
        const Pass *pass = &passes->list.items[i];
        if (memcmp(pass->id, wanted.id, PASS_ID_SIZE) == 0 && pass->until_s > unix_s) {
            return pass;
        }
    }
    return NULL;
}
