#include "server/game/world/replication.h"

#include "server/game/game_limits.h"

#include <assert.h>
#include <stdlib.h>

void replication_free(Replication *replication) {
    for (size_t i = 0; i < replication->active.count; i++) {
        free(replication->active.items[i]->watched.items);
    }
    free(replication->active.items);
    free(replication->pending.items);
    grid_free(&replication->grid);
}

static void send_to(const Replication *replication, uint16_t slot, const Message *message,
                    CommitNumber after) {
    replication->env->callbacks.send(replication->env->callbacks.context, slot, message, after);
}

// The player can be a step from their anchor, and must still know everything in range.
static GridCircle range_of(const Replication *replication, const EntityViewer *viewer,
                           double margin_m) {
    double radius_m = replication->env->rules.resource_range_m + REPLICATION_STEP_M + margin_m;
    return (GridCircle){viewer->space, viewer->anchor, radius_m};
}

static bool has_room(const Replication *replication, const EntityViewer *viewer) {
    return replication->env->callbacks.has_room(replication->env->callbacks.context, viewer->slot);
}

static void make_pending(Replication *replication, EntityViewer *viewer) {
    if (!viewer->pending) {
        viewer->pending = true;
        ARRAY_PUSH(&replication->pending, viewer);
        replication->pending_due_us = replication->env->now_us;
    }
}

static void watch(EntityViewer *viewer, Chunk *chunk) {
    ARRAY_PUSH(&viewer->watched, chunk);
    ARRAY_PUSH(&chunk->watchers, viewer->slot);
}

// --- Entities. ---

// A new chunk has nothing to catch up on, so those in range can watch it from the start.
static void find_watchers(Replication *replication, Chunk *chunk) {
    for (size_t i = 0; i < replication->active.count; i++) {
        EntityViewer *viewer = replication->active.items[i];
        GridCircle range = range_of(replication, viewer, 0.0);
        if (!grid_chunk_touches(chunk, &range)) {
            continue;
        }
        if (has_room(replication, viewer)) {
            watch(viewer, chunk);
        } else {
            make_pending(replication, viewer);
        }
    }
}

static void link_entity(Replication *replication, Entity *entity) {
    entity->chunk = grid_chunk_with_room(&replication->grid, entity->space, entity->position);
    if (entity->chunk->entities.count == 0) {
        find_watchers(replication, entity->chunk);
    }
    ARRAY_PUSH(&entity->chunk->entities, entity);
}

static void unlink_entity(Replication *replication, Chunk *chunk, const Entity *entity) {
    ARRAY_DROP(&chunk->entities, entity);
    if (chunk->entities.count > 0) {
        return;
    }
    for (size_t i = 0; i < chunk->watchers.count; i++) {
        ARRAY_DROP(&replication->viewers[chunk->watchers.items[i]].watched, chunk);
    }
    grid_destroy_chunk(&replication->grid, chunk);
}

void replication_notify(Replication *replication, const Entity *entity, const Message *message,
                        CommitNumber after) {
    Chunk *chunk = entity->chunk;
    assert(chunk);
    chunk->last_change = MAX_OF(chunk->last_change, after);
    for (size_t i = 0; i < chunk->watchers.count; i++) {
        send_to(replication, chunk->watchers.items[i], message, after);
    }
}

void replication_add(Replication *replication, Entity *entity, CommitNumber after) {
    assert(!entity->chunk);
    link_entity(replication, entity);
    Message entered = entity->type->entered(entity);
    replication_notify(replication, entity, &entered, after);
}

void replication_remove(Replication *replication, Entity *entity, CommitNumber after) {
    Message left = entity->type->left(entity);
    replication_notify(replication, entity, &left, after);
    unlink_entity(replication, entity->chunk, entity);
    entity->chunk = NULL;
}

void replication_move(Replication *replication, Entity *entity, Position to, const Message *moved,
                      CommitNumber after) {
    Chunk *from = entity->chunk;
    entity->position = to;
    link_entity(replication, entity);
    Chunk *chunk = entity->chunk;
    chunk->last_change = MAX_OF(MAX_OF(chunk->last_change, from->last_change), after);

    bool knew[PEERS_MAX] = {0};
    for (size_t i = 0; i < from->watchers.count; i++) {
        knew[from->watchers.items[i]] = true;
    }
    Message entered = entity->type->entered(entity);
    for (size_t i = 0; i < chunk->watchers.count; i++) {
        uint16_t slot = chunk->watchers.items[i];
        send_to(replication, slot, knew[slot] ? moved : &entered,
                knew[slot] ? after : chunk->last_change);
        knew[slot] = false;
    }
    Message left = entity->type->left(entity);
    for (size_t i = 0; i < from->watchers.count; i++) {
        if (knew[from->watchers.items[i]]) {
            send_to(replication, from->watchers.items[i], &left, after);
        }
    }
    unlink_entity(replication, from, entity);
}

// --- Viewers. ---

void replication_join(Replication *replication, uint16_t slot) {
    EntityViewer *viewer = &replication->viewers[slot];
    assert(viewer->space == 0);
    viewer->slot = slot;
    ARRAY_PUSH(&replication->active, viewer);
}

void replication_follow(Replication *replication, uint16_t slot, uint32_t space,
                        Position position) {
    EntityViewer *viewer = &replication->viewers[slot];
    if (viewer->space != space ||
        position_distance_m(viewer->anchor, position) > REPLICATION_STEP_M) {
        viewer->space = space;
        viewer->anchor = position;
        make_pending(replication, viewer);
    }
}

void replication_review_all(Replication *replication) {
    for (size_t i = 0; i < replication->active.count; i++) {
        make_pending(replication, replication->active.items[i]);
    }
}

void replication_leave(Replication *replication, uint16_t slot) {
    EntityViewer *viewer = &replication->viewers[slot];
    for (size_t i = 0; i < viewer->watched.count; i++) {
        ARRAY_DROP(&viewer->watched.items[i]->watchers, viewer->slot);
    }
    free(viewer->watched.items);
    if (viewer->pending) {
        ARRAY_DROP(&replication->pending, viewer);
    }
    ARRAY_DROP(&replication->active, viewer);
    *viewer = (EntityViewer){0};
}

// One turn of bringing pending players up to date.
typedef struct {
    Replication *replication;
    EntityViewer *viewer;
    size_t work; // messages sent and chunks looked at
} CatchUp;

static bool can_go_on(const CatchUp *turn) {
    return turn->work < REPLICATION_WORK_PER_UPDATE_MAX &&
           has_room(turn->replication, turn->viewer);
}

static void send_chunk(CatchUp *turn, const Chunk *chunk, bool entering) {
    for (size_t i = 0; i < chunk->entities.count; i++) {
        const Entity *entity = chunk->entities.items[i];
        Message message = entering ? entity->type->entered(entity) : entity->type->left(entity);
        send_to(turn->replication, turn->viewer->slot, &message, entering ? chunk->last_change : 0);
    }
    turn->work += chunk->entities.count;
}

// Marks the chunks that stay.
static bool drop_far_chunks(CatchUp *turn) {
    EntityViewer *viewer = turn->viewer;
    GridCircle range = range_of(turn->replication, viewer, REPLICATION_HYSTERESIS_M);
    for (size_t i = viewer->watched.count; i-- > 0;) {
        Chunk *chunk = viewer->watched.items[i];
        if (grid_chunk_touches(chunk, &range)) {
            chunk->mark = turn->replication->last_mark;
            continue;
        }
        if (!can_go_on(turn)) {
            return false;
        }
        send_chunk(turn, chunk, false);
        ARRAY_DROP(&chunk->watchers, turn->viewer->slot);
        viewer->watched.items[i] = viewer->watched.items[--viewer->watched.count];
    }
    return true;
}

static bool watch_if_new(void *context, Chunk *chunk) {
    CatchUp *turn = context;
    if (chunk->mark == turn->replication->last_mark) {
        return true;
    }
    if (!can_go_on(turn)) {
        return false;
    }
    send_chunk(turn, chunk, true);
    watch(turn->viewer, chunk);
    return true;
}

static bool catch_up(CatchUp *turn) {
    if (!can_go_on(turn)) {
        return false;
    }
    Replication *replication = turn->replication;
    const EntityViewer *viewer = turn->viewer;
    GridCircle range = range_of(turn->replication, viewer, 0.0);
    replication->last_mark++;
    bool done = drop_far_chunks(turn) && grid_visit(&replication->grid, &range, watch_if_new, turn);
    turn->work += viewer->watched.count;
    return done;
}

uint64_t replication_update(Replication *replication) {
    if (replication->pending.count > 0 && replication->env->now_us >= replication->pending_due_us) {
        CatchUp turn = {.replication = replication};
        size_t waiting = 0;
        for (size_t i = 0; i < replication->pending.count; i++) {
            turn.viewer = replication->pending.items[i];
            if (catch_up(&turn)) {
                turn.viewer->pending = false;
                turn.viewer->synced = true;
            } else {
                replication->pending.items[waiting++] = turn.viewer;
            }
        }
        replication->pending.count = waiting;
        bool cut_short = turn.work >= REPLICATION_WORK_PER_UPDATE_MAX;
        replication->pending_due_us =
            replication->env->now_us + (cut_short ? 0 : REPLICATION_RETRY_MS * US_PER_MS);
    }
    return replication->pending.count > 0 ? replication->pending_due_us : NEVER_US;
}
