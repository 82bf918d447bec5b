#include "server/game/world/objects.h"

#include "base/text.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    OBJECTS_SPAWNED_MAX = 4096,
    REVIEW_INTERVAL_MS = 100, // of the objects that have owners

    SAMPLE_AGE_MAX_MS = 1000, // an older time is taken as this old
    MOVE_INTERVAL_MS = 16,    // twice the rate that libgather keeps to
    MOVE_BURST = 30,
    ARM_LENGTH_M = 3, // how much farther than their reach a player may hold something
    OVERHEAD_MM = 1200,
    CARRY_AFTER_MS = 250,
    CARRY_HEIGHT_MM = 1000,
    OFFER_LIFETIME_MS = 10000,

    THROW_SPEED_MAX_M_PER_S = 60,
    THROW_RANGE_M = 100,     // from the thrower
    THROW_SILENCE_MS = 3000, // after which it is taken to have landed
    THROW_DURATION_MAX_MS = 60000,

    // Reliable news of a place costs a message for each watcher, so it is rarer in a crowd.
    ANNOUNCE_WAIT_MS = 300,
    ANNOUNCE_WAIT_PER_WATCHER_MS = 3,
    ANNOUNCE_DISTANCE_M = 4
};

static Object *find(const Objects *objects, uint32_t object_id) {
    return (Object *)entities_find(&objects->all, object_id);
}

const Object *objects_find(const Objects *objects, uint32_t object_id) {
    return find(objects, object_id);
}

static bool has_passed(const Environment *env, uint64_t since_us, uint64_t duration_ms) {
    return env->now_us - since_us >= duration_ms * US_PER_MS;
}

static bool is_same(ObjectTransform a, ObjectTransform b) {
    return position_equal(a.position, b.position) && rotation_equal(a.rotation, b.rotation);
}

// --- What players are told. ---

// A time is sent in 32 bits, so it must be near the present.
static uint64_t recent_ms(const Environment *env, uint64_t time_ms) {
    uint64_t now_ms = env->now_us / US_PER_MS;
    return time_ms + SAMPLE_AGE_MAX_MS < now_ms ? now_ms - SAMPLE_AGE_MAX_MS : time_ms;
}

static ObjectMovedMessage describe_place(const Object *object) {
    return (ObjectMovedMessage){
        object->entity.id, (uint32_t)recent_ms(object->env, object->time_ms), object->transform};
}

static ObjectOwnedMessage describe_state(const Object *object) {
    ObjectOwnedMessage state = {describe_place(object),
                                object->owner ? object->owner->player_id : 0,
                                "",
                                {.rotation = ROTATION_IDENTITY}};
    if (object->state == OBJECT_HELD) {
        state.hand = object->is_in_left_hand ? "left" : "right";
        state.grip = object->grip;
    }
    return state;
}

static Message entered(const Entity *entity) {
    const Object *object = (const Object *)entity;
    return (Message){
        MESSAGE_OBJECT_ENTERED,
        .object_entered = {describe_state(object), object->def.kind, object->def.can_be_snatched}};
}

static Message left(const Entity *entity) {
    return (Message){MESSAGE_OBJECT_LEFT, .object = {entity->id}};
}

static const EntityType OBJECT_TYPE = {entered, left};

// `news` holds the object's present place.
static void announce(Objects *objects, Object *object, const Message *news) {
    replication_move(objects->replication, &object->entity, object->transform.position, news, 0);
    object->is_announced = true;
    object->announced_us = objects->env->now_us;
}

static void announce_place(Objects *objects, Object *object) {
    announce(objects, object,
             &(Message){MESSAGE_OBJECT_MOVED, .object_moved = describe_place(object)});
}

// --- Changes. ---

static void review_soon(Objects *objects) {
    objects->due_us =
        MIN_OF(objects->due_us, objects->env->now_us + REVIEW_INTERVAL_MS * US_PER_MS);
}

static void set_transform_at(Object *object, ObjectTransform transform, uint64_t time_ms) {
    object->transform = transform;
    object->time_ms = MAX_OF(time_ms, object->time_ms + 1);
    object->moved_us = object->env->now_us;
    object->is_announced = false;
    if (object->owner) {
        object->owner_stood = object->owner->root.position;
    }
}

static void set_position(Object *object, Position position) {
    set_transform_at(object, (ObjectTransform){position, object->transform.rotation},
                     object->env->now_us / US_PER_MS);
}

static void set_state(Objects *objects, Object *object, ObjectState state, Character *owner) {
    assert((state == OBJECT_FREE) == !owner);
    if (object->owner) {
        objects->owned_counts[object->owner->slot]--;
    }
    if (owner) {
        objects->owned_counts[owner->slot]++;
        object->owner_stood = owner->root.position;
    }
    object->owner = owner;
    object->state = state;
    object->state_us = object->moved_us = objects->env->now_us;
    object->offered_to = 0;
    announce(objects, object,
             &(Message){MESSAGE_OBJECT_OWNED, .object_owned = describe_state(object)});
    review_soon(objects);
}

// A hook may remove any object, so each is called last.
static void report_release(const Objects *objects, Character *former, uint32_t object_id) {
    if (former && objects->hooks.released) {
        objects->hooks.released(objects->hooks.context, former, object_id);
    }
}

static void let_go(Objects *objects, Object *object) {
    Character *former = object->owner;
    set_state(objects, object, OBJECT_FREE, NULL);
    report_release(objects, former, object->entity.id);
}

static Position nearest_inside(const Object *object, Position position) {
    ContentBox bounds = catalog_space_bounds(&object->env->catalog, object->entity.space);
    for (size_t axis = 0; axis < COUNT_OF(position.mm); axis++) {
        position.mm[axis] =
            MIN_OF(MAX_OF(position.mm[axis], bounds.min.mm[axis]), bounds.max.mm[axis]);
    }
    return position;
}

// Nobody is left to make it fall. Without a floor to go by, it lands as low as its owner stood.
static void drop(Objects *objects, Object *object) {
    const Collider *collider = catalog_collider(&objects->env->catalog, object->entity.space);
    Position ground = object->transform.position;
    if (!collider->mesh || !collision_drop(collider, &ground)) {
        ground.mm[1] = MIN_OF(ground.mm[1], object->owner_stood.mm[1]);
    }
    set_position(object, nearest_inside(object, ground));
    let_go(objects, object);
}

// --- Content, operators and scripts. ---

static Object *add(Objects *objects, const ObjectDef *def, CommitNumber after) {
    Object *object = memory_alloc(1, sizeof *object);
    *object = (Object){{&OBJECT_TYPE, ++objects->last_id, def->space, def->home.position, NULL},
                       objects->env,
                       *def,
                       .transform = def->home,
                       .is_announced = true};
    objects->spawned_count += def->origin != OBJECT_BY_CONTENT;
    entities_insert(&objects->all, &object->entity);
    replication_add(objects->replication, &object->entity, after);
    return object;
}

typedef struct {
    int64_t row_key;
    StoredId kind;
    StoredId space;
    int64_t x_mm, y_mm, z_mm;
} ObjectRow;

static const Column COLUMNS[] = {
    COLUMN(ObjectRow, row_key, COLUMN_INTEGER), COLUMN(ObjectRow, kind, COLUMN_TEXT),
    COLUMN(ObjectRow, space, COLUMN_TEXT),      COLUMN(ObjectRow, x_mm, COLUMN_INTEGER),
    COLUMN(ObjectRow, y_mm, COLUMN_INTEGER),    COLUMN(ObjectRow, z_mm, COLUMN_INTEGER)};
static const Table OBJECTS_TABLE = {"spawned_objects", sizeof(ObjectRow), COLUMNS,
                                    COUNT_OF(COLUMNS), 1};

static CommitNumber store(const Objects *objects, const ObjectDef *def, int64_t key, bool keep) {
    const int32_t *mm = def->home.position.mm;
    ObjectRow row = {key, .x_mm = mm[0], .y_mm = mm[1], .z_mm = mm[2]};
    text_copy(row.kind, sizeof row.kind, def->kind);
    catalog_copy_id(&objects->env->catalog, CONTENT_SPACES, def->space, row.space);
    return tables_write(objects->env->journal, &OBJECTS_TABLE, &row, keep);
}

static bool restore_row(void *context, const void *stored, Error *error) {
    Objects *objects = context;
    const ObjectRow *row = stored;
    ObjectDef def = {.home.rotation = ROTATION_IDENTITY,
                     .return_s = CONTENT_OBJECT_RETURN_DEFAULT_S,
                     .origin = OBJECT_BY_OPERATOR};
    text_copy(def.kind, sizeof def.kind, row->kind);
    if (!tables_check_range(row->row_key, 1, UINT32_MAX, "row_key", error)) {
        return false;
    }
    objects->last_row_key = row->row_key; // even of a bad row, which stays on disk
    if (!tables_read_position(row->x_mm, row->y_mm, row->z_mm, &def.home.position, error) ||
        !catalog_restore_id(&objects->env->catalog, CONTENT_SPACES, row->space, &def.space,
                            error)) {
        return false;
    }
    add(objects, &def, 0)->row_key = row->row_key;
    return true;
}

void objects_restore(Objects *objects, RowSource stored) {
    stored.read(stored.source, &OBJECTS_TABLE, restore_row, objects);
}

bool objects_can_spawn(const Objects *objects, const ObjectDef *def, size_t pending, Error *error) {
    if (def->kind[0] == '\0' || !text_is_plain(def->kind)) {
        return error_set(error, "An object's kind is one line of text, of 1 to %d bytes.",
                         ID_LENGTH_MAX);
    }
    if (objects->spawned_count + pending >= OBJECTS_SPAWNED_MAX ||
        objects->last_id + pending >= INT32_MAX) {
        return error_set(error, "There can be no more than %d spawned objects.",
                         OBJECTS_SPAWNED_MAX);
    }
    if (!content_box_contains(catalog_space_bounds(&objects->env->catalog, def->space),
                              def->home.position)) {
        return error_set(error, "That place is out of bounds.");
    }
    return true;
}

uint32_t objects_spawn(Objects *objects, const ObjectDef *def, CommitNumber after) {
    assert(def->origin != OBJECT_BY_CONTENT && rotation_is_valid(def->home.rotation));
    int64_t key = def->origin == OBJECT_BY_OPERATOR ? ++objects->last_row_key : 0;
    Object *object = add(objects, def, key != 0 ? store(objects, def, key, true) : after);
    object->row_key = key;
    return object->entity.id;
}

void objects_place(Objects *objects, uint32_t object_id, uint32_t space,
                   ObjectTransform transform) {
    Object *object = find(objects, object_id);
    if (!object) {
        return;
    }
    Character *former = object->owner;
    if (former) {
        set_state(objects, object, OBJECT_FREE, NULL);
    }
    set_transform_at(object, transform, objects->env->now_us / US_PER_MS);
    if (space == object->entity.space) {
        announce_place(objects, object);
    } else {
        replication_remove(objects->replication, &object->entity, 0);
        object->entity.space = space;
        object->entity.position = transform.position;
        object->is_announced = true;
        replication_add(objects->replication, &object->entity, 0);
    }
    review_soon(objects);
    report_release(objects, former, object_id);
}

void objects_remove(Objects *objects, uint32_t object_id) {
    Object *object = find(objects, object_id);
    if (!object) {
        return;
    }
    Character *former = object->owner;
    if (former) {
        set_state(objects, object, OBJECT_FREE, NULL);
    }
    objects->spawned_count -= object->def.origin != OBJECT_BY_CONTENT;
    CommitNumber after = object->row_key ? store(objects, &object->def, object->row_key, false) : 0;
    replication_remove(objects->replication, &object->entity, after);
    entities_destroy(&objects->all, &object->entity);
    report_release(objects, former, object_id);
}

static ObjectDef def_in_content(const Catalog *catalog, size_t index) {
    const ContentObject *placed = &catalog->content->objects.items[index];
    ObjectDef def = {.space = catalog_number(catalog, CONTENT_SPACES, placed->space),
                     .home = {placed->root.position, rotation_from_yaw(placed->root.yaw)},
                     .can_be_snatched = placed->can_be_snatched,
                     .return_s = placed->return_s};
    text_copy(def.kind, sizeof def.kind, placed->kind);
    return def;
}

static bool is_alike(const ObjectDef *a, const ObjectDef *b) {
    return is_same(a->home, b->home) && a->space == b->space && a->return_s == b->return_s &&
           a->can_be_snatched == b->can_be_snatched && strcmp(a->kind, b->kind) == 0;
}

void objects_adopt(Objects *objects) {
    ARRAY(uint32_t) unclaimed = {0};
    for (size_t i = objects->all.count; i-- > 0;) {
        if (((const Object *)objects->all.items[i])->def.origin == OBJECT_BY_CONTENT) {
            ARRAY_PUSH(&unclaimed, objects->all.items[i]->id);
        }
    }
    for (size_t i = 0; i < objects->env->catalog.content->objects.count; i++) {
        ObjectDef def = def_in_content(&objects->env->catalog, i);
        size_t left_over = unclaimed.count;
        while (left_over > 0 &&
               !is_alike(&find(objects, unclaimed.items[left_over - 1])->def, &def)) {
            left_over--;
        }
        if (left_over > 0) {
            unclaimed.items[left_over - 1] = unclaimed.items[--unclaimed.count];
        } else {
            add(objects, &def, 0);
        }
    }
    for (size_t i = 0; i < unclaimed.count; i++) {
        objects_remove(objects, unclaimed.items[i]);
    }
    free(unclaimed.items);
}

// --- Players. ---

// With no mesh, reach takes a thing's height for that of the ground under it. An object may as well
// be on a shelf, or in the air.
static Refusal check_reach(const Environment *env, const Character *character,
                           const Object *object) {
    Position at = object->transform.position;
    int32_t feet_mm = character->root.position.mm[1];
    if (at.mm[1] > feet_mm && !catalog_collider(&env->catalog, object->entity.space)->mesh) {
        at.mm[1] = MAX_OF(at.mm[1] - OVERHEAD_MM, feet_mm);
    }
    return character_check_reach(env, character, object->entity.space, at);
}

static Refusal check_grab(const Objects *objects, const Character *character,
                          const Object *object) {
    const Environment *env = objects->env;
    if (!object) {
        return refusal_of(REFUSAL_NO_OBJECT);
    }
    if (object->owner == character && object->state == OBJECT_HELD) {
        return refusal_of(REFUSAL_NONE);
    }
    if (object->state == OBJECT_HELD) {
        bool is_offered = object->offered_to == character->player_id &&
                          !has_passed(env, object->offered_us, OFFER_LIFETIME_MS);
        if (!(is_offered || object->def.can_be_snatched) ||
            character_blocks(env, character, object->owner)) {
            return refusal_of(REFUSAL_OWNED);
        }
    }
    if (object->owner != character &&
        objects->owned_counts[character->slot] == OBJECTS_PER_OWNER_MAX) {
        return refusal_saying(REFUSAL_TOO_MANY, "You cannot own more than %d objects at once.",
                              OBJECTS_PER_OWNER_MAX);
    }
    return check_reach(env, character, object);
}

static bool is_grip_valid(const GrabObjectMessage *grab) {
    const char *hand = grab->hand;
    bool is_valid = !*hand || strcmp(hand, "left") == 0 || strcmp(hand, "right") == 0;
    for (size_t axis = 0; axis < COUNT_OF(grab->grip.position.mm); axis++) {
        is_valid &= llabs(grab->grip.position.mm[axis]) <= OBJECT_GRIP_MAX_MM;
    }
    return is_valid;
}

Refusal objects_grab(Objects *objects, Character *character, const GrabObjectMessage *grab) {
    if (!is_grip_valid(grab)) {
        return refusal_of(REFUSAL_GRIP);
    }
    const ObjectHooks *hooks = &objects->hooks;
    Object *object = find(objects, grab->object_id);
    Refusal refusal = check_grab(objects, character, object);
    if (!refusal.reason && object->owner != character && hooks->may_grab) {
        refusal = hooks->may_grab(hooks->context, character, grab->object_id);
        object = find(objects, grab->object_id); // the hook may have changed anything
        refusal = refusal.reason ? refusal : check_grab(objects, character, object);
    }
    if (refusal.reason) {
        return refusal;
    }
    Character *former = object->owner;
    object->is_in_left_hand = *grab->hand ? *grab->hand == 'l' : character->left_handed;
    object->grip = grab->grip;
    set_state(objects, object, OBJECT_HELD, character);
    if (former != character) {
        report_release(objects, former, grab->object_id);
        if (hooks->grabbed) {
            hooks->grabbed(hooks->context, character, grab->object_id);
        }
    }
    return refusal;
}

static Refusal check_owner(const Object *object, const Character *character) {
    if (!object) {
        return refusal_of(REFUSAL_NO_OBJECT);
    }
    return refusal_of(object->owner == character ? REFUSAL_NONE : REFUSAL_NOT_OWNED);
}

static RefusalReason judge_move(const Object *object, Position to, uint64_t time_ms) {
    const Catalog *catalog = &object->env->catalog;
    if (!content_box_contains(catalog_space_bounds(catalog, object->entity.space), to)) {
        return REFUSAL_OUT_OF_BOUNDS;
    }
    bool is_held = object->state == OBJECT_HELD;
    double range_m = is_held ? catalog->content->reach_m + ARM_LENGTH_M : THROW_RANGE_M;
    if (object->owner->space != object->entity.space ||
        position_distance_m(to, object->owner->root.position) > range_m) {
        return REFUSAL_TOO_FAR;
    }
    // A hand is bound by its player's speed, and may hop with them.
    double elapsed_s = (double)(MAX_OF(time_ms, object->time_ms) - object->time_ms) / 1000.0;
    double allowed_m = THROW_SPEED_MAX_M_PER_S * (elapsed_s + MOVE_INTERVAL_MS / 1000.0);
    return is_held || position_distance_m(to, object->transform.position) <= allowed_m
               ? REFUSAL_NONE
               : REFUSAL_TOO_FAST;
}

Refusal objects_move(Objects *objects, Character *character, const ObjectMovedMessage *move) {
    const Environment *env = objects->env;
    Object *object = find(objects, move->object_id);
    Refusal refusal = check_owner(object, character);
    if (refusal.reason) {
        return refusal;
    }
    // Datagrams are overtaken, and come in clumps. Neither is the player's fault.
    int32_t step_ms = (int32_t)(move->time_ms - object->sent_time_ms);
    RateLimit limit = {MOVE_INTERVAL_MS * US_PER_MS, MOVE_BURST};
    if ((step_ms < 0 && step_ms > -SAMPLE_AGE_MAX_MS && object->moved_us > object->state_us) ||
        !rate_allow(&object->moves, limit, env->now_us)) {
        return refusal;
    }
    uint64_t now_ms = env->now_us / US_PER_MS;
    int32_t age_ms = (int32_t)((uint32_t)now_ms - move->time_ms);
    // It must be later than any time that recent_ms has given, or receivers would ignore it.
    age_ms = MIN_OF(MAX_OF(age_ms, 0), SAMPLE_AGE_MAX_MS - 1);
    uint64_t time_ms = now_ms - MIN_OF((uint64_t)age_ms, now_ms);
    RefusalReason reason = judge_move(object, move->transform.position, time_ms);
    if (reason == REFUSAL_NONE) {
        object->sent_time_ms = move->time_ms;
        set_transform_at(object, move->transform, time_ms);
        ObjectMovedMessage moved = describe_place(object);
        env->callbacks.stream_object(env->callbacks.context, character->slot, &moved);
    }
    return refusal_of(reason);
}

Refusal objects_throw(Objects *objects, Character *character, uint32_t object_id) {
    Object *object = find(objects, object_id);
    Refusal refusal = check_owner(object, character);
    if (!refusal.reason && object->state == OBJECT_HELD) {
        set_state(objects, object, OBJECT_THROWN, character);
    }
    return refusal;
}

// For an owner who walks on and streams nothing, as a game with no tracked hands may.
static void carry(Object *object) {
    Position stands = object->owner->root.position;
    if (object->state == OBJECT_HELD && object->owner->space == object->entity.space &&
        has_passed(object->env, object->moved_us, CARRY_AFTER_MS) &&
        !position_equal(stands, object->owner_stood)) {
        uint64_t streamed_us = object->moved_us;
        stands.mm[1] += CARRY_HEIGHT_MM;
        set_position(object, nearest_inside(object, stands));
        object->moved_us = streamed_us;
    }
}

Refusal objects_release(Objects *objects, Character *character, uint32_t object_id) {
    Object *object = find(objects, object_id);
    Refusal refusal = check_owner(object, character);
    if (!refusal.reason) {
        carry(object);
        let_go(objects, object);
    }
    return refusal;
}

Refusal objects_offer(Objects *objects, Character *character, uint32_t object_id,
                      uint32_t player_id) {
    const Environment *env = objects->env;
    Object *object = find(objects, object_id);
    Refusal refusal = check_owner(object, character);
    if (refusal.reason) {
        return refusal;
    }
    const Character *other = roster_find(objects->roster, player_id);
    if (!other || !other->online || other == character || character_blocks(env, character, other)) {
        return refusal_of(REFUSAL_NO_PLAYER);
    }
    refusal = check_reach(env, other, object);
    if (!refusal.reason) {
        object->offered_to = player_id;
        object->offered_us = env->now_us;
        Message offer = {MESSAGE_OBJECT_OFFERED, .object = {object_id, character->player_id}};
        character_notify(env, other, &offer, 0);
    }
    return refusal;
}

void objects_leave(Objects *objects, Character *character) {
    // It goes round again if a hook has moved the others in the list.
    for (size_t i = 0; objects->owned_counts[character->slot] > 0; i++) {
        Object *object = (Object *)objects->all.items[i % objects->all.count];
        if (object->owner == character) {
            carry(object);
            drop(objects, object);
        }
    }
}

// --- Time. ---

static void review_owned(Objects *objects, Object *object) {
    const Environment *env = objects->env;
    bool is_thrown = object->state == OBJECT_THROWN;
    if (object->owner->space != object->entity.space ||
        (is_thrown && (has_passed(env, object->moved_us, THROW_SILENCE_MS) ||
                       has_passed(env, object->state_us, THROW_DURATION_MAX_MS)))) {
        drop(objects, object);
        return;
    }
    carry(object);
    uint64_t wait_ms =
        ANNOUNCE_WAIT_MS + object->entity.chunk->watchers.count * ANNOUNCE_WAIT_PER_WATCHER_MS;
    if (!object->is_announced && has_passed(env, object->announced_us, wait_ms) &&
        (has_passed(env, object->moved_us, wait_ms) ||
         position_distance_m(object->entity.position, object->transform.position) >
             ANNOUNCE_DISTANCE_M)) {
        announce_place(objects, object);
    }
}

static void review_free(Objects *objects, const Object *object) {
    const ObjectDef *def = &object->def;
    if (def->return_s == 0 ||
        (object->entity.space == def->space && is_same(object->transform, def->home))) {
        return;
    }
    uint64_t return_us = object->moved_us + def->return_s * US_PER_S;
    if (return_us <= objects->env->now_us) {
        objects_place(objects, object->entity.id, def->space, def->home);
    } else {
        objects->due_us = MIN_OF(objects->due_us, return_us);
    }
}

uint64_t objects_update(Objects *objects) {
    if (objects->env->now_us >= objects->due_us) {
        objects->due_us = NEVER_US;
        for (size_t i = 0; i < objects->all.count; i++) {
            Object *object = (Object *)objects->all.items[i];
            if (object->owner) {
                review_soon(objects);
                review_owned(objects, object);
            } else {
                review_free(objects, object);
            }
        }
    }
    return objects->due_us;
}
