#include "gatherview/show/crowd.h"

#include "gatherview/view_limits.h"

#include <math.h>
#include <stdlib.h>

// Whoever has an avatar file counts as this much nearer, so that nobody flickers between two looks.
#define MODELLED_HYSTERESIS_M 3.0

void crowd_free(Crowd *crowd) {
    for (size_t place = 0; place < crowd->actors.count; place++) {
        actor_free(&crowd->actors.items[place]);
    }
    free(crowd->actors.items);
    free(crowd->distances.items);
    map_free(&crowd->places);
    *crowd = (Crowd){0};
}

static ShownPlayer *find(const Crowd *crowd, uint32_t id) {
    size_t place;
    return map_get(&crowd->places, &id, sizeof id, &place) ? &crowd->actors.items[place] : NULL;
}

static void admit(Crowd *crowd, uint32_t id, const Scene *scene) {
    if (!find(crowd, id)) {
        map_put(&crowd->places, &id, sizeof id, crowd->actors.count);
        ARRAY_PUSH(&crowd->actors, actor_make(id, scene->figure));
    }
}

static void dismiss(Crowd *crowd, ShownPlayer *actor) {
    uint32_t id = actor->player_id;
    actor_free(actor);
    *actor = crowd->actors.items[--crowd->actors.count];
    map_put(&crowd->places, &actor->player_id, sizeof id, (size_t)(actor - crowd->actors.items));
    map_remove(&crowd->places, &id, sizeof id);
}

void crowd_notice(Crowd *crowd, const GatherEvent *event) {
    ShownPlayer *actor = find(crowd, event->player_id);
    if (event->type == GATHER_EVENT_DISCONNECTED || event->type == GATHER_EVENT_CATALOG) {
        crowd_free(crowd);
    } else if (actor && event->type == GATHER_EVENT_PLAYER_LEFT) {
        dismiss(crowd, actor);
    } else if (actor) {
        actor->dressed = false;
    }
}

static double distance_to(const ShownPlayer *actor, const Scene *scene) {
    const double *there = gather_player(scene->client, actor->player_id)->position;
    const double *here = scene->self.position;
    return hypot(there[0] - here[0], there[2] - here[2]) -
           (actor->asset == ASSET_NONE ? 0.0 : MODELLED_HYSTERESIS_M);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Skinned models cost the page far more than our figure, so only the nearest have them.
static void cast(Crowd *crowd, const Scene *scene) {
    size_t count = crowd->actors.count;
    ARRAY_RESERVE(&crowd->distances, count);
    for (size_t place = 0; place < count; place++) {
        crowd->distances.items[place] = distance_to(&crowd->actors.items[place], scene);
    }
    qsort(crowd->distances.items, count, sizeof(double), ascending);
    double farthest_m = crowd->distances.items[MIN_OF(count, VIEW_MODELLED_MAX) - 1];

    int modelled = 0;
    for (size_t place = 0; place < count; place++) {
        ShownPlayer *actor = &crowd->actors.items[place];
        bool near = modelled < VIEW_MODELLED_MAX && distance_to(actor, scene) <= farthest_m;
        const GatherPlayer *player = gather_player(scene->client, actor->player_id);
        // A headset looks out through our figure, whose head can be left off.
        bool worn = player == gather_self(scene->client) && scene->self_hands->head_active;
        actor->asset = near && !worn ? casting_avatar(scene->assets, player) : ASSET_NONE;
        modelled += near;
    }
}

void crowd_show(Crowd *crowd, const Scene *scene, Buffer *frame) {
    const GatherPlayer *self = gather_self(scene->client);
    if (!self) {
        return;
    }
    admit(crowd, self->id, scene);
    for (uint32_t index = 0; index < gather_player_count(scene->client); index++) {
        admit(crowd, gather_player_at(scene->client, index)->id, scene);
    }
    cast(crowd, scene);
    for (size_t place = 0; place < crowd->actors.count; place++) {
        ShownPlayer *actor = &crowd->actors.items[place];
        actor_show(actor, gather_player(scene->client, actor->player_id), scene, frame);
    }
}
