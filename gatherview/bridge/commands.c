#include "gatherview/bridge/commands.h"

#include "base/text.h"
#include "gatherview/bridge/fitting_room.h"
#include "platform/clock.h"

#include <math.h>
#include <string.h>

#define PLACE_MAX_M (4.0 * VIEW_ORIGIN_RANGE_M)
#define TRACKED_MAX_M 10.0
#define UNIT_MAX 1.001

static void report(Command *command, GatherResult result) {
    if (result != GATHER_OK) {
        tab_refuse(command->tab, "notSent", gather_result_text(result));
    }
}

static void ask_for_update(Command *command) {
    command->tab->asking = true;
}

static void rejoin(Command *command) {
    Error error;
    if (gather_session(command->view->client)->state == GATHER_STATE_CLOSED &&
        !view_join(command->view, &error)) {
        tab_refuse(command->tab, "notSent", error.message);
    }
}

static void steer(Command *command) {
    float direction[2];
    arguments_vector(&command->arguments, "direction", direction, 2, 2 * UNIT_MAX);
    if (!command->arguments.bad) {
        pilot_steer(&command->view->pilot, direction[0], direction[1]);
    }
}

static void walk_to(Command *command) {
    View *view = command->view;
    float place[2];
    arguments_vector(&command->arguments, "place", place, 2, PLACE_MAX_M);
    if (!command->arguments.bad) {
        pilot_walk_to(&view->pilot, view->origin[0] + place[0], view->origin[2] + place[1]);
    }
}

static void turn(Command *command) {
    Pilot *pilot = &command->view->pilot;
    double angle = arguments_number(&command->arguments, "angle", -M_PI, M_PI);
    pilot->yaw = (float)remainder(pilot->yaw + angle, 2 * M_PI);
}

static void chat(Command *command) {
    const char *text = arguments_text(&command->arguments, "text");
    if (!command->arguments.bad) {
        report(command, gather_chat(command->view->client, text));
    }
}

static void deposit_all(Command *command) {
    report(command, gather_deposit_all(command->view->client));
}

static void set_appearance(Command *command) {
    const char *avatar = arguments_text(&command->arguments, "avatar");
    bool left_handed = arguments_flag(&command->arguments, "leftHanded");
    GatherClient *client = command->view->client;
    if (!command->arguments.bad && gather_self(client)) {
        report(command,
               gather_set_appearance(client, avatar, gather_self(client)->height_m, left_handed));
    }
}

static void toggle_drawn(Command *command) {
    View *view = command->view;
    view->hands.drawn = !view->hands.drawn;
    gather_set_drawn(view->client, view->hands.drawn);
    view_mark_stale(view, SECTION_SESSION);
}

static void toggle_tracking(Command *command) {
    View *view = command->view;
    view->tracking_hidden = !view->tracking_hidden;
    gather_show_tracking(view->client, !view->tracking_hidden);
    view_mark_stale(view, SECTION_SESSION);
}

static void set_menu(Command *command) {
    command->tab->menu_open = arguments_flag(&command->arguments, "open");
}

static void read_transform(Arguments *arguments, const char *position, const char *rotation,
                           GatherTransform *transform) {
    arguments_vector(arguments, position, transform->position, 3, TRACKED_MAX_M);
    arguments_vector(arguments, rotation, transform->rotation, 4, UNIT_MAX);
}

static void track(Command *command) {
    Arguments *arguments = &command->arguments;
    View *view = command->view;
    GatherHandPose hands = {.size = sizeof hands, .head_active = true, .drawn = view->hands.drawn};
    hands.hands_active = arguments_flag(arguments, "handsActive");
    hands.eye_height = (float)arguments_number(arguments, "eyeHeight", 0, TRACKED_MAX_M);
    read_transform(arguments, "head", "headRotation", &hands.head);
    read_transform(arguments, "left", "leftRotation", &hands.palms[GATHER_HAND_LEFT]);
    read_transform(arguments, "right", "rightRotation", &hands.palms[GATHER_HAND_RIGHT]);
    if (!arguments->bad) {
        view->hands = hands;
        view->tracked_us = clock_monotonic_us();
        gather_send_hands(view->client, &hands);
    }
}

static void retire_avatar(Command *command) {
    View *view = command->view;
    int index = (int)arguments_number(&command->arguments, "asset", 0, INT32_MAX);
    const Asset *asset = assets_at(&view->assets, index);
    if (!command->arguments.bad && asset && asset->role == ASSET_AVATAR) {
        log_line(view->log, LOG_LEVEL_WARNING, "leaving out %s: the page cannot load it",
                 asset->file);
        assets_retire_avatar(&view->assets, index);
        view_recast(view);
    }
}

// A row has one of the four ways to run.
typedef struct {
    const char *type;
    void (*run)(Command *command);
    bool (*errand)(Pilot *pilot, const GatherClient *client, uint32_t id);
    GatherResult (*with_id)(GatherClient *client, uint32_t id);
    GatherResult (*with_stack)(GatherClient *client, uint32_t id, uint32_t quantity);
} Row;

static const Row ROWS[] = {
    {"update", .run = ask_for_update},
    {"rejoin", .run = rejoin},
    {"steer", .run = steer},
    {"walkTo", .run = walk_to},
    {"turn", .run = turn},
    {"gather", .errand = pilot_gather},
    {"pickUp", .errand = pilot_pick_up},
    {"useFixture", .errand = pilot_use_fixture},
    {"equip", .with_id = gather_equip},
    {"unequip", .with_id = gather_unequip},
    {"toggleCosmetic", .with_id = gather_toggle_cosmetic},
    {"drop", .with_stack = gather_drop},
    {"deposit", .with_stack = gather_deposit},
    {"withdraw", .with_stack = gather_withdraw},
    {"depositAll", .run = deposit_all},
    {"chat", .run = chat},
    {"appearance", .run = set_appearance},
    {"toggleDrawn", .run = toggle_drawn},
    {"toggleTracking", .run = toggle_tracking},
    {"menu", .run = set_menu},
    {"track", .run = track},
    {"retireAvatar", .run = retire_avatar},
    {"showMannequin", .run = fitting_room_show},
    {"hideMannequin", .run = fitting_room_hide},
    {"fit", .run = fitting_room_fit},
};

static void run_row(const Row *row, Command *command) {
    if (row->run) {
        row->run(command);
        return;
    }
    View *view = command->view;
    uint32_t id = arguments_whole(&command->arguments, "id");
    uint32_t quantity = row->with_stack ? arguments_whole(&command->arguments, "quantity") : 0;
    if (command->arguments.bad) {
        return;
    }
    if (row->with_stack) {
        report(command, row->with_stack(view->client, id, quantity));
    } else if (row->with_id) {
        report(command, row->with_id(view->client, id));
    } else if (!row->errand(&view->pilot, view->client, id)) {
        tab_refuse(command->tab, "gone", "That is no longer there.");
    }
}

static const Row *find_row(const char *type) {
    for (size_t index = 0; index < COUNT_OF(ROWS); index++) {
        if (strcmp(ROWS[index].type, type) == 0) {
            return &ROWS[index];
        }
    }
    return NULL;
}

void commands_run(View *view, Tab *tab, const char *text, size_t size) {
    cJSON *object = cJSON_ParseWithLength(text, size);
    Command command = {view, tab, {.object = object}};
    const Row *row = find_row(arguments_text(&command.arguments, "type"));
    if (row) {
        run_row(row, &command);
    }
    if (!row || command.arguments.bad) {
        char message[128];
        text_format(message, sizeof message, "The command's \"%s\" is missing or not valid.",
                    row ? command.arguments.bad : "type");
        tab_refuse(tab, "malformed", message);
    }
    cJSON_Delete(object);
}
