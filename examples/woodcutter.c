// A whole client: it joins a world, walks to the nearest tree, chops one log and leaves.
// docs/tutorial.md builds it step by step.
#include <gather/gather.h>

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <threads.h>

#define FRAME_S 0.02
#define WALK_M_PER_S 3.0
#define ARM_M 1.5

typedef struct {
    GatherClient *client;
    bool is_chopping;
    bool has_log;
} Woodcutter;

static double distance_m(const double from[3], const double to[3]) {
    return hypot(to[0] - from[0], to[2] - from[2]);
}

static const GatherResource *nearest_tree(const GatherClient *client) {
    const double *here = gather_self(client)->position;
    const GatherResource *nearest = NULL;
    for (uint32_t i = 0; i < gather_resource_count(client); i++) {
        const GatherResource *resource = gather_resource_at(client, i);
        const GatherKind *kind = gather_kind(client, resource->kind);
        if (resource->depleted || strcmp(kind->type, "tree") != 0 || kind->level > 1) {
            continue;
        }
        if (!nearest ||
            distance_m(here, resource->position) < distance_m(here, nearest->position)) {
            nearest = resource;
        }
    }
    return nearest;
}

static void work(Woodcutter *woodcutter) {
    GatherClient *client = woodcutter->client;
    const GatherResource *tree = nearest_tree(client);
    if (!tree || woodcutter->is_chopping) {
        return;
    }
    const double *here = gather_self(client)->position;
    if (distance_m(here, tree->position) > ARM_M) {
        double yaw = atan2(tree->position[0] - here[0], tree->position[2] - here[2]);
        double step_m = WALK_M_PER_S * FRAME_S;
        double next[3] = {here[0] + sin(yaw) * step_m, here[1], here[2] + cos(yaw) * step_m};
        gather_move(client, next, (float)yaw);
    } else {
        woodcutter->is_chopping = gather_start_gathering(client, tree->id) == GATHER_OK;
    }
}

static void handle_event(Woodcutter *woodcutter, const GatherEvent *event) {
    GatherClient *client = woodcutter->client;
    switch (event->type) {
    case GATHER_EVENT_JOINED:
        printf("Joined %s as %s.\n", gather_session(client)->server_name, event->text);
        break;
    case GATHER_EVENT_ITEM_GAINED:
        printf("Got %u %s.\n", event->quantity, gather_item(client, event->item)->name);
        woodcutter->has_log = true;
        gather_leave(client);
        break;
    case GATHER_EVENT_GATHERING_STOPPED: // perhaps somebody else felled it
        woodcutter->is_chopping = false;
        break;
    case GATHER_EVENT_REFUSED:
    case GATHER_EVENT_DISCONNECTED:
        printf("%s\n", event->text);
        gather_leave(client);
        break;
    default:
        break;
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("Usage: woodcutter HOST:PORT NAME\n", stderr);
        return 2;
    }
    uint8_t key[GATHER_KEY_SIZE];
    GatherClientDef def = {
        .size = sizeof def, .server = argv[1], .name = argv[2], .secret_key = key};
    Woodcutter woodcutter = {0};
    if (gather_make_key(key) != GATHER_OK || gather_create(&def, &woodcutter.client) != GATHER_OK) {
        fputs("Could not make a client.\n", stderr);
        return 1;
    }

    GatherClient *client = woodcutter.client;
    while (gather_session(client)->state != GATHER_STATE_CLOSED) {
        gather_poll(client);
        for (uint32_t i = 0; i < gather_event_count(client); i++) {
            handle_event(&woodcutter, gather_event(client, i));
        }
        if (gather_session(client)->state == GATHER_STATE_SYNCED) {
            work(&woodcutter);
        }
        thrd_sleep(&(struct timespec){.tv_nsec = (long)(FRAME_S * 1e9)}, NULL);
    }
    gather_destroy(client);
    return woodcutter.has_log ? 0 : 1;
}
