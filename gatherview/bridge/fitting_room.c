#include "gatherview/bridge/fitting_room.h"

#include "platform/clock.h"
#include "platform/file.h"

#include <math.h>
#include <sodium.h>
#include <string.h>
#include <time.h>

#define POSITION_MAX_M 0.8
#define SCALE_MIN 0.001
#define SCALE_MAX 1000.0

static int read_asset_index(Arguments *arguments, const char *name) {
    return (int)arguments_number(arguments, name, ASSET_NONE, INT32_MAX);
}

void fitting_room_show(Command *command) {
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

void fitting_room_hide(Command *command) {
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

void fitting_room_fit(Command *command) {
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
