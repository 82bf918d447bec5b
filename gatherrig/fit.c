// gatherrig fit: writes an item with its fitting.
#include "base/number.h"
#include "gatherrig/commands.h"
#include "gatherrig/input.h"
#include "gatherrig/output.h"
#include "libgatherrig/attach/slots.h"
#include "platform/file.h"
#include "platform/json_output.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define TIME_MAX_S INT64_C(253402300799) // the end of the year 9999

// SOURCE_DATE_EPOCH makes a build of assets reproducible.
static void format_now(char *text, size_t size) {
    const char *fixed = getenv("SOURCE_DATE_EPOCH");
    int64_t seconds;
    time_t now =
        fixed && number_parse_integer(fixed, 0, TIME_MAX_S, &seconds) ? seconds : time(NULL);
    struct tm parts;
    strftime(text, size, "%Y-%m-%dT%H:%M:%S.000Z", gmtime_r(&now, &parts));
}

static bool write_fitted(const Options *options, const GatherRigSkeleton *avatar,
                         const GatherRigFitDef *def, Error *error) {
    Buffer item = {0};
    bool written = input_read(options->files[0], &item, error);
    if (written) {
        GatherRigError cause;
        size_t size;
        void *file = gatherrig_fitting_write(item.data, item.size, avatar, def, &size, &cause);
        written = file ? file_write(options->output, file, size, 0644, error)
                       : input_fail(options->files[0], &cause, error);
        gatherrig_fitting_free(file);
    }
    buffer_free(&item);
    return written;
}

static void report(const Options *options, const GatherRigFitting *fitting) {
    const char *bone = gatherrig_humanoid_name(fitting->bone);
    if (!slot_is_known(fitting->slot)) {
        fprintf(stderr, "gatherrig: the slot \"%s\" is unknown, so the item goes on %s\n",
                output_shown(fitting->slot).text, bone);
    }
    if (options->json) {
        cJSON *json = cJSON_CreateObject();
        output_add_text(json, "vrmBoneName", bone);
        output_add_text(json, "originalSlot", fitting->slot);
        output_add_floats(json, "relativeMatrix", fitting->relative_matrix, 16);
        json_output(json);
    } else {
        printf("%s: fitted to %s, for the slot \"%s\"\n", output_shown(options->output).text, bone,
               output_shown(fitting->slot).text);
    }
}

bool command_fit(const Options *options, Error *error) {
    char avatar_id[GATHERRIG_NAME_SIZE];
    char now[32];
    input_stem(options->avatar, avatar_id);
    format_now(now, sizeof now);
    GatherRigFitDef def = options->fit;
    def.avatar_id = avatar_id;
    def.exported_at = now;

    GatherRigSkeleton *avatar = input_skeleton(options->avatar, error);
    GatherRigFitting fitting = {.size = sizeof fitting};
    GatherRigError cause;
    bool fitted = avatar &&
                  (gatherrig_fitting_make(avatar, &def, &fitting, &cause) ||
                   error_set(error, "cannot fit to %s: %s", options->avatar, cause.message)) &&
                  write_fitted(options, avatar, &def, error);
    if (fitted) {
        report(options, &fitting);
    }
    gatherrig_skeleton_destroy(avatar);
    return fitted;
}
