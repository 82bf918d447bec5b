// gatherrig's command line.
#include "base/did_you_mean.h"
#include "base/number.h"
#include "base/text.h"
#include "gatherrig/commands.h"
#include "gatherrig/io.h"
#include "libgatherrig/rig_limits.h"
#include "platform/flags.h"

#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Inspects avatars and equipment, maps bones, and fits items.\n"
    "\n"
    "Usage:\n"
    "  gatherrig inspect FILE [--json]\n"
    "  gatherrig map SOURCE TARGET [--mismatch HOW] [--custom FILE] [--populate] [--json]\n"
    "  gatherrig fit ITEM.glb --avatar AVATAR [--slot SLOT] [--position X,Y,Z] [--rotation X,Y,Z]\n"
    "                [--scale S] [--humanoid-axes] [--weapon-type TYPE] [--json] -o OUT.glb\n"
    "  gatherrig pose AVATAR CLIP.bvh [--time S] [--height M] [--no-ik] [--item FILE] [--json]\n"
    "\n"
    "A skeleton is a .vrm, .glb, .gltf or .bvh file, a .tsv with the columns bone and parent, or "
    "the\n"
    "word vrm for the standard humanoid.\n"
    "\n"
    "  --mismatch HOW    for unmatched bones: none, ignore, parent, ancestor, auto or fake\n"
    "  --custom FILE     a table with the columns bone and target, tried first; - is no target\n"
    "  --populate        print the result as such a table, to edit\n"
    "  --slot SLOT       weapon, shield, helmet, body, legs, boots...; by default, from the name\n"
    "  --position X,Y,Z  metres from the slot's bone, along its axes, on the avatar at 1.6 m\n"
    "  --rotation X,Y,Z  degrees, in the order XYZ\n"
    "  --humanoid-axes   use the T-pose's axes, which are the same on every avatar\n"
    "  --height M        the player's height\n"
    "  --no-ik           apply the rotations alone\n"
    "  --item FILE       also place this fitted item\n"
    "\n"
    "Examples:\n"
    "  gatherrig inspect knight.glb\n"
    "  gatherrig map jacket.glb avatar.vrm --populate > jacket.tsv\n"
    "  gatherrig fit sword.glb --avatar avatar.vrm --slot weapon --rotation 90,0,0 -o fitted.glb\n";

typedef struct {
    const char *name;
    const char *files;
    size_t file_count;
    const char *flags; // those that it takes
    bool (*run)(const RigOptions *options, Error *error);
} RigCommand;

static const RigCommand COMMANDS[] = {
    {"inspect", "FILE", 1, "--json", command_inspect},
    {"map", "SOURCE and TARGET", 2, "--json --mismatch --custom --populate", command_map},
    {"fit", "ITEM.glb", 1,
     "--json --avatar --slot --position --rotation --scale --humanoid-axes --weapon-type --output",
     command_fit},
    {"pose", "AVATAR and CLIP.bvh", 2, "--json --time --height --no-ik --item", command_pose},
};

// The command line as it was typed. A number that is not on it stays NAN.
typedef struct {
    FlagList words; // the command, and then its files
    bool help, version;
    const char *mismatch, *position, *rotation;
    double scale, time_s, height_m;
    const RigCommand *command;
    RigOptions options;
} RigCall;

// With no `text`, the values stay as they are.
static bool parse_triple(const char *flag, const char *text, double limit, double unit,
                         float values[3], Error *error) {
    if (!text) {
        return true;
    }
    char digits[3][64];
    char extra;
    bool valid = sscanf(text, " %63[^, ] , %63[^, ] , %63[^, ] %c", digits[0], digits[1], digits[2],
                        &extra) == 3;
    for (int axis = 0; axis < 3 && valid; axis++) {
        double value = 0;
        valid = number_parse_real(digits[axis], -limit, limit, &value);
        values[axis] = (float)(value * unit);
    }
    return valid || error_set(error, "%s must be three numbers within %g, as X,Y,Z, not \"%s\"",
                              flag, limit, text);
}

static bool parse_mismatch(const char *text, GatherRigMismatch *mismatch, Error *error) {
    static const char *const NAMES[] = {"none", "ignore", "parent", "ancestor", "auto", "fake"};
    for (*mismatch = 0; *mismatch < COUNT_OF(NAMES); ++*mismatch) {
        if (!text || text_equal_nocase(text, NAMES[*mismatch])) {
            return true;
        }
    }
    return error_set(error, "--mismatch must be none, ignore, parent, ancestor, auto or fake");
}

static float or_zero(double number) {
    return isnan(number) ? 0 : (float)number;
}

static bool parse_values(RigCall *call, Error *error) {
    RigOptions *options = &call->options;
    options->files = call->words.items + 1;
    options->fit.scale = or_zero(call->scale);
    options->time_s = or_zero(call->time_s);
    options->avatar_def.player_height_m = or_zero(call->height_m);
    return parse_mismatch(call->mismatch, &options->mismatch, error) &&
           parse_triple("--position", call->position, RIG_REACH_MAX_M, 1, options->fit.position_m,
                        error) &&
           parse_triple("--rotation", call->rotation, 3600, M_PI / 180, options->fit.rotation,
                        error);
}

static const RigCommand *find_command(const char *name, Error *error) {
    DidYouMean typo = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(name, COMMANDS[i].name) == 0) {
            return &COMMANDS[i];
        }
        did_you_mean_offer(&typo, COMMANDS[i].name);
    }
    error_set(error, "there is no command \"%s\"", name);
    if (typo.best) {
        error_set(error, "%s; did you mean %s?", error->message, typo.best);
    }
    return NULL;
}

static bool check_fit(RigOptions *options, Error *error) {
    if (!options->avatar || !options->output) {
        return error_set(error, "fit needs %s", options->avatar ? "-o OUT.glb" : "--avatar AVATAR");
    }
    if (!options->fit.slot) {
        char stem[GATHERRIG_NAME_SIZE];
        input_stem(options->files[0], stem);
        options->fit.slot = gatherrig_slot_from_name(stem);
    }
    return options->fit.slot || error_set(error, "fit needs --slot SLOT: the name suggests none");
}

static bool check_call(RigCall *call, const Flag *flags, size_t flag_count, Error *error) {
    if (call->words.count == 0) {
        return error_set(error, "name a command: inspect, map, fit or pose");
    }
    const RigCommand *command = call->command = find_command(call->words.items[0], error);
    if (!command) {
        return false;
    }
    if (call->words.count - 1 != command->file_count) {
        return error_set(error, "%s takes %s", command->name, command->files);
    }
    for (const Flag *flag = flags; flag < flags + flag_count; flag++) {
        bool given = flag->on ? *flag->on : flag->text ? *flag->text != NULL : !isnan(*flag->real);
        if (given && !strstr(command->flags, flag->name)) {
            return error_set(error, "%s does not take %s", command->name, flag->name);
        }
    }
    return parse_values(call, error) &&
           (command->run != command_fit || check_fit(&call->options, error));
}

static bool read_call(RigCall *call, char *const *words, Error *error) {
    RigOptions *options = &call->options;
    // As a float, the limit is a little above the 0.1 that a person types.
    double height_min_m = round(RIG_HEIGHT_MIN_M * 100) / 100;
    const Flag flags[] = {
        {"--help", .on = &call->help, .letter = 'h'},
        {"--version", .on = &call->version},
        {"--json", .on = &options->json},
        {"--mismatch", .text = &call->mismatch},
        {"--custom", .text = &options->custom, .is_path = true},
        {"--populate", .on = &options->populate},
        {"--avatar", .text = &options->avatar, .is_path = true},
        {"--slot", .text = &options->fit.slot},
        {"--position", .text = &call->position},
        {"--rotation", .text = &call->rotation},
        {"--scale", .real = &call->scale, .min = RIG_FIT_SCALE_MIN, .max = RIG_FIT_SCALE_MAX},
        {"--humanoid-axes", .on = &options->fit.humanoid_axes},
        {"--weapon-type", .text = &options->fit.weapon_type},
        {"--output", .text = &options->output, .letter = 'o', .is_path = true},
        {"--time", .real = &call->time_s, .max = RIG_NUMBER_MAX},
        {"--height", .real = &call->height_m, .min = height_min_m, .max = RIG_HEIGHT_MAX_M},
        {"--no-ik", .on = &options->avatar_def.without_ik},
        {"--item", .text = &options->item, .is_path = true},
    };
    // Options may stand between the files, up to a `--`.
    for (bool only_files = false; *words;) {
        if (!only_files && !flags_read(flags, COUNT_OF(flags), &words, error)) {
            return false;
        }
        only_files |= strcmp(words[-1], "--") == 0;
        if (*words) {
            ARRAY_PUSH(&call->words, *words++);
        }
    }
    return call->help || call->version || check_call(call, flags, COUNT_OF(flags), error);
}

static int run(RigCall *call, char *const *words, Error *error) {
    if (!read_call(call, words, error)) {
        return EXIT_WRONG_CALL;
    }
    assert(call->help || call->version || call->command);
    if (call->help || call->version) {
        fputs(call->help ? HELP : "gatherrig " GATHER_VERSION "\n", stdout);
    } else if (!call->command->run(&call->options, error)) {
        return EXIT_FAILURE;
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        error_set(error, "cannot write the output: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    RigCall call = {.scale = NAN,
                    .time_s = NAN,
                    .height_m = NAN,
                    .options = {.fit.size = sizeof(GatherRigFitDef),
                                .avatar_def.size = sizeof(GatherRigAvatarDef)}};
    Error error;
    int status = run(&call, argv + (argc > 0), &error);
    if (status != EXIT_SUCCESS) {
        fprintf(stderr, "gatherrig: %s\n%s", output_escape(error.message).text,
                status == EXIT_WRONG_CALL ? "Try 'gatherrig --help'.\n" : "");
    }
    free(call.words.items);
    return status;
}
