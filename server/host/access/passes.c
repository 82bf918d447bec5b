#include "server/host/access/passes.h"

#include "base/text.h"
#include "server/host/dates.h"

#include <assert.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

enum {
    CODE_GROUP_LENGTH = 4
};

static const Column COLUMNS[] = {
    COLUMN(Pass, id, COLUMN_BLOB),         COLUMN(Pass, kind, COLUMN_INTEGER),
    COLUMN(Pass, since_s, COLUMN_INTEGER), COLUMN(Pass, until_s, COLUMN_INTEGER),
    COLUMN(Pass, label, COLUMN_TEXT),      COLUMN(Pass, actor, COLUMN_TEXT)};
const Table PASSES_TABLE = {"passes", sizeof(Pass), COLUMNS, COUNT_OF(COLUMNS), 1};

static bool load_row(void *context, const void *row, Error *error) {
    Passes *passes = context;
    const Pass *pass = row;
    if (pass->kind < PASS_INVITE || pass->kind > PASS_KEY) {
        return error_set(error, "its kind is unknown");
    }
    ARRAY_PUSH(&passes->list, *pass);
    return true;
}

void passes_load(Passes *passes, Journal *journal, RowSource stored, uint64_t now_us) {
    *passes = (Passes){.journal = journal};
    stored.read(stored.source, &PASSES_TABLE, load_row, passes);
    for (size_t i = 0; i < passes->list.count; i++) {
        Pass *pass = &passes->list.items[i];
        pass->served_us = term_served_us(pass->since_s, pass->until_s, now_us);
    }
}

void passes_replace(Passes *passes, const Select *stored, uint64_t now_us) {
    size_t kept = 0;
    for (size_t i = 0; i < passes->list.count; i++) {
        if (!query_matches(stored, &passes->list.items[i])) {
            passes->list.items[kept++] = passes->list.items[i];
        }
    }
    passes->list.count = kept;
    for (size_t i = 0; i < select_row_count(stored); i++) {
        Pass *pass = select_row(stored, i);
        pass->served_us = term_served_us(pass->since_s, pass->until_s, now_us);
        load_row(passes, pass, &(Error){0});
    }
    passes->next_served_us = 0;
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

void passes_remove(Passes *passes, const Pass *pass) {
    size_t index = (size_t)(pass - passes->list.items);
    assert(index < passes->list.count);
    journal_delete(passes->journal, &PASSES_TABLE, pass, 1);
    memmove(&passes->list.items[index], pass + 1, (--passes->list.count - index) * sizeof *pass);
}

uint64_t passes_update(Passes *passes, uint64_t now_us) {
    if (passes->journal->failing) {
        return NEVER_US;
    }
    if (now_us >= passes->next_served_us) {
        passes->next_served_us = NEVER_US;
        for (size_t i = passes->list.count; i-- > 0;) {
            const Pass *pass = &passes->list.items[i];
            if (pass->served_us <= now_us) {
                passes_remove(passes, pass);
            } else {
                passes->next_served_us = MIN_OF(passes->next_served_us, pass->served_us);
            }
        }
    }
    return passes->next_served_us;
}

static const Pass *find_id(const Passes *passes, const uint8_t id[PASS_ID_SIZE]) {
    for (size_t i = 0; i < passes->list.count; i++) {
        if (memcmp(passes->list.items[i].id, id, PASS_ID_SIZE) == 0) {
            return &passes->list.items[i];
        }
    }
    return NULL;
}

bool passes_add(Passes *passes, Pass pass, uint64_t now_us, Error *error) {
    size_t in_force = 0;
    const Pass *first = passes->list.items;
    for (size_t i = 0; i < passes->list.count; i++) {
        in_force += passes->list.items[i].until_s > pass.since_s ? 1 : 0;
        first = passes->list.items[i].until_s < first->until_s ? &passes->list.items[i] : first;
    }
    const Pass *replaced = find_id(passes, pass.id);
    if (!replaced && in_force >= PASSES_MAX) {
        return error_set(error, "%d invites and places are unused, which is the limit", PASSES_MAX);
    }
    if (replaced || passes->list.count >= (size_t)2 * PASSES_MAX) {
        passes_remove(passes, replaced ? replaced : first);
    }
    pass.served_us = term_served_us(pass.since_s, pass.until_s, now_us);
    passes->next_served_us = MIN_OF(passes->next_served_us, pass.served_us);
    ARRAY_PUSH(&passes->list, pass);
    journal_put(passes->journal, &PASSES_TABLE, &pass);
    return true;
}

void passes_erase_account(Passes *passes, const AccountRow *account, const Redaction *redaction) {
    const Pass own[] = {pass_for(PASS_NAME, account->name),
                        pass_for(PASS_KEY, accounts_key_text(account->key).text)};
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        const Pass *unused = find_id(passes, own[i].id);
        if (unused) {
            passes_remove(passes, unused);
        }
    }
    for (size_t i = 0; i < passes->list.count; i++) {
        if (names_redact_actor(redaction, passes->list.items[i].actor)) {
            journal_put(passes->journal, &PASSES_TABLE, &passes->list.items[i]);
        }
    }
}

const Pass *passes_find(const Passes *passes, PassKind kind, const char *text, int64_t unix_s) {
    const Pass *pass = passes->list.count > 0 ? find_id(passes, pass_for(kind, text).id) : NULL;
    return pass && pass->until_s > unix_s ? pass : NULL;
}
