#include "gatherview/bridge/commands.h"

#include "base/text.h"
#include "platform/clock.h"
#include "platform/file.h"

#include <math.h>
#include <sodium.h>
#include <string.h>
#include <time.h>

#define PLACE_MAX_M (4.0 * VIEW_ORIGIN_RANGE_M)
#define TRACKED_MAX_M 10.0
#define UNIT_MAX 1.001
#define POSITION_MAX_M 0.8
#define SCALE_MIN 0.001
#define SCALE_MAX 1000.0

// Reads the arguments of a command from a page. One that is missing or out of bounds reads as zero
// or empty and is remembered, so a caller reads them all and then checks once.
typedef struct {
    const cJSON *object;
    const char *bad; // the name of the first such one, or NULL
} Arguments;

typedef struct {
    View *view;
    Tab *tab;
    Arguments arguments;
} Command;

static const cJSON *get(const Arguments *arguments, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(arguments->object, name);
}

static bool require(Arguments *arguments, const char *name, bool valid) {
    if (!valid && !arguments->bad) {
        arguments->bad = name;
    }
    return valid;
}

static double within(Arguments *arguments, const char *name, const cJSON *item, double min,
                     double max) {
    double value = cJSON_GetNumberValue(item);
    return require(arguments, name, value >= min && value <= max) ? value : 0;
}

// The result lives as long as the object.
static const char *arguments_text(Arguments *arguments, const char *name) {
    const char *text = cJSON_GetStringValue(get(arguments, name));
    require(arguments, name, text);
    return text ? text : "";
}

static bool arguments_flag(Arguments *arguments, const char *name) {
    require(arguments, name, cJSON_IsBool(get(arguments, name)));
    return cJSON_IsTrue(get(arguments, name));
}

static double arguments_number(Arguments *arguments, const char *name, double min, double max) {
    return within(arguments, name, get(arguments, name), min, max);
}

static uint32_t arguments_whole(Arguments *arguments, const char *name) {
    double value = arguments_number(arguments, name, 0, UINT32_MAX);
    return require(arguments, name, value == floor(value)) ? (uint32_t)value : 0;
}

// Exactly `count` numbers, each within `limit` of zero.
static void arguments_vector(Arguments *arguments, const char *name, float *values, int count,
                             double limit) {
    const cJSON *array = get(arguments, name);
    require(arguments, name, cJSON_IsArray(array) && cJSON_GetArraySize(array) == count);
    for (int index = 0; index < count; index++) {
        values[index] =
            (float)within(arguments, name, cJSON_GetArrayItem(array, index), -limit, limit);
    }
}

// --- The fitting room. ---

static int read_asset_index(Arguments *arguments, const char *name) {
    return (int)arguments_number(arguments, name, ASSET_NONE, INT32_MAX);
}

// While a tab shows the mannequin, its frames hold that in place of the crowd.
static void fitting_room_show(Command *command) {
    Arguments *arguments = &command->arguments;
    int index = read_asset_index(arguments, "avatar");
    const char *slot = arguments_text(arguments, "slot");
    const char *clip = arguments_text(arguments, "clip");
    const Asset *asset = assets_at(&command->view->assets, index);
    if (arguments->bad) {
        return;
    }
    if (index != ASSET_NONE && !(asset && asset->skeleton)) {
        arguments->bad = "avatar";
    } else if (!mannequin_set(&command->tab->mannequin, index,
                              asset ? asset->skeleton : command->view->figure, slot, clip)) {
        arguments->bad = "clip";
    }
}

static void fitting_room_hide(Command *command) {
    mannequin_free(&command->tab->mannequin);
}

// The item is an asset, or one of the page's own models, which it sends in base 64.
static bool read_item(const Asset *asset, const char *base64, Buffer *item, Error *error) {
    if (asset && asset->file) {
        return file_read(asset->file, VIEW_ASSET_SIZE_MAX, item, error);
    }
    if (asset) {
        buffer_append(item, asset->bytes.data, asset->bytes.size);
        return true;
    }
    size_t length = strlen(base64);
    buffer_append(item, base64, length);
    return sodium_base642bin(item->data, length, base64, length, NULL, &item->size, NULL,
                             sodium_base64_VARIANT_ORIGINAL) == 0 ||
           error_set(error, "the item's model is not in base 64");
}

static int fit(Command *command, const Buffer *item, GatherRigFitDef def, const char *name,
               Error *error) {
    const Mannequin *mannequin = &command->tab->mannequin;
    const Asset *avatar = assets_at(&command->view->assets, mannequin->asset);
    char exported_at[sizeof "2000-01-01T00:00:00Z"] = "";
    strftime(exported_at, sizeof exported_at, "%FT%TZ",
             gmtime_r(&(time_t){clock_unix_s()}, &(struct tm){0}));
    def.exported_at = exported_at;
    def.avatar_id = avatar ? avatar->name : CASTING_FIGURE;

    size_t size = 0;
    GatherRigError cause;
    void *file =
        gatherrig_fitting_write(item->data, item->size, mannequin->skeleton, &def, &size, &cause);
    if (!file) {
        error_set(error, "%s", cause.message);
        return ASSET_NONE;
    }
    int index = assets_put_fitted(&command->view->assets, name, file, size, error);
    gatherrig_fitting_free(file);
    return index;
}

// Fits an item to the mannequin's avatar. The V2 file becomes an asset, so the page can save it and
// the world shows it at once.
static void fitting_room_fit(Command *command) {
    Arguments *arguments = &command->arguments;
    GatherRigFitDef def = {.size = sizeof def, .humanoid_axes = true};
    def.slot = arguments_text(arguments, "slot");
    def.weapon_type = arguments_text(arguments, "weaponType");
    def.scale = (float)arguments_number(arguments, "scale", SCALE_MIN, SCALE_MAX);
    arguments_vector(arguments, "position", def.position_m, 3, POSITION_MAX_M);
    arguments_vector(arguments, "rotation", def.rotation, 3, 2 * M_PI);
    const char *name = arguments_text(arguments, "name");
    const char *base64 = arguments_text(arguments, "model");
    const Asset *source = assets_at(&command->view->assets, read_asset_index(arguments, "asset"));
    if (arguments->bad) {
        return;
    }
    Buffer item = {0};
    Error error = {"no avatar has been chosen"};
    int index = command->tab->mannequin.avatar && read_item(source, base64, &item, &error)
                    ? fit(command, &item, def, name, &error)
                    : ASSET_NONE;
    buffer_free(&item);
    if (index == ASSET_NONE) {
        tab_refuse(command->tab, "notFitted", error.message);
        return;
    }
    view_recast(command->view);
    cJSON_AddNumberToObject(tab_add_news(command->tab, "fitted"), "asset", index);
}

// --- The world. ---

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
