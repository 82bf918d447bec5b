#include "server/host/loading/holds.h"

#include "base/map.h"
#include "base/text.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct Holds {
    Journal *journal;
    Reads *reads;
    const char *world;
    Map things;             // of every hold that is not yet freed
    ARRAY(Hold *) changing; // those that are not HOLD_OURS
};

Holds *holds_create(Journal *journal, Reads *reads, const char *world) {
    Holds *holds = memory_alloc(1, sizeof *holds);
    *holds = (Holds){journal, reads, .world = world};
    return holds;
}

void holds_destroy(Holds *holds) {
    for (size_t i = 0; i < holds->changing.count; i++) {
        assert(holds->changing.items[i]->stage == HOLD_DROPPED);
        free(holds->changing.items[i]);
    }
    free(holds->changing.items);
    map_free(&holds->things);
    free(holds);
}

bool holds_is_free(const Holds *holds, int64_t thing) {
    return !map_get(&holds->things, &thing, sizeof thing, NULL);
}

static void claim(Holds *holds, Hold *hold) {
    hold->stage = HOLD_CLAIMING;
    hold->after = worlds_claim(holds->journal, holds->world, hold->thing);
    hold->retry_us = NEVER_US;
}

Hold *holds_take(Holds *holds, int64_t thing) {
    assert(holds_is_free(holds, thing));
    Hold *hold = memory_alloc(1, sizeof *hold);
    *hold = (Hold){thing, .stage = HOLD_OURS};
    map_put(&holds->things, &thing, sizeof thing, 0);
    if (holds->world) {
        claim(holds, hold);
        ARRAY_PUSH(&holds->changing, hold);
    }
    return hold;
}

// The next claim follows the release in the journal, so it need not wait for the commit here.
void holds_drop(Holds *holds, Hold *hold, CommitNumber after) {
    assert(hold->stage != HOLD_DROPPED);
    if (hold->stage == HOLD_OURS) {
        ARRAY_PUSH(&holds->changing, hold);
    }
    if (holds->world) {
        worlds_release(holds->journal, holds->world, hold->thing);
    }
    read_drop(hold->check);
    *hold = (Hold){hold->thing, HOLD_DROPPED, .after = holds->world ? 0 : after};
}

void hold_hurry(Hold *hold) {
    hold->retry_us = 0;
}

static void take_verdict(Holds *holds, Hold *hold, uint64_t now_us) {
    const Read *check = hold->check;
    bool is_answered = check->stage == READ_ANSWERED;
    const HoldRow *row =
        is_answered && check->select.rows.size > 0 ? (const void *)check->select.rows.data : NULL;
    if (row && strcmp(row->world, holds->world) == 0) {
        hold->stage = HOLD_OURS;
    } else {
        bool is_free = is_answered && !row; // just let go, or the claim met another
        hold->stage = HOLD_REFUSED;
        hold->retry_us = MIN_OF(hold->retry_us, is_free ? 0 : now_us + HOLD_RETRY_MS * US_PER_MS);
        if (row) {
            text_copy(hold->holder, sizeof hold->holder, row->world);
            hold->refusals++;
        }
    }
    read_drop(hold->check);
    hold->check = NULL;
}

static void advance(Holds *holds, Hold *hold, uint64_t now_us) {
    if (hold->stage == HOLD_CLAIMING && hold->after <= holds->journal->committed) {
        Select select = {&HOLDS_TABLE, .all = {{"thing", .integer = hold->thing}}};
        hold->check = reads_start(holds->reads, &select, false);
        hold->stage = HOLD_CHECKING;
    }
    if (hold->stage == HOLD_CHECKING && read_is_over(hold->check)) {
        take_verdict(holds, hold, now_us);
    }
    if (hold->stage == HOLD_REFUSED && hold->retry_us <= now_us && !holds->journal->failing) {
        claim(holds, hold);
    }
}

bool holds_update(Holds *holds, uint64_t now_us) {
    size_t count = holds->changing.count;
    holds->changing.count = 0;
    for (size_t i = 0; i < count; i++) {
        Hold *hold = holds->changing.items[i];
        advance(holds, hold, now_us);
        if (hold->stage == HOLD_DROPPED && hold->after <= holds->journal->committed) {
            map_remove(&holds->things, &hold->thing, sizeof hold->thing);
            free(hold);
        } else if (hold->stage != HOLD_OURS) {
            holds->changing.items[holds->changing.count++] = hold;
        }
    }
    return holds->changing.count < count;
}

bool holds_are_settled(const Holds *holds) {
    return !holds->world || holds->changing.count == 0;
}
