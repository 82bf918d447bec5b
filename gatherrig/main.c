// gatherrig's command line.
#include "base/nearest.h"
#include "base/number.h"
#include "base/text.h"
#include "gatherrig/commands.h"
#include "gatherrig/io.h"
#include "libgatherrig/rig_limits.h"

#include <errno.h>
#include <getopt.h>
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

static const struct option OPTIONS[] = {
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {"json", no_argument, NULL, 'j'},
    {"mismatch", required_argument, NULL, 'm'},
    {"custom", required_argument, NULL, 'c'},
    {"populate", no_argument, NULL, 'P'},
    {"avatar", required_argument, NULL, 'a'},
    {"slot", required_argument, NULL, 'l'},
    {"position", required_argument, NULL, 'p'},
    {"rotation", required_argument, NULL, 'r'},
    {"scale", required_argument, NULL, 's'},
    {"humanoid-axes", no_argument, NULL, 'x'},
    {"weapon-type", required_argument, NULL, 'w'},
    {"output", required_argument, NULL, 'o'},
    {"time", required_argument, NULL, 't'},
    {"height", required_argument, NULL, 'H'},
    {"no-ik", no_argument, NULL, 'n'},
    {"item", required_argument, NULL, 'i'},
    {0},
};

typedef struct {
    const char *name;
    const char *files;
    int file_count;
    const char *options; // by their letters in OPTIONS
    bool (*run)(const RigOptions *options, Error *error);
} RigCommand;

static const RigCommand COMMANDS[] = {
    {"inspect", "FILE", 1, "j", command_inspect},
    {"map", "SOURCE and TARGET", 2, "jmcP", command_map},
    {"fit", "ITEM.glb", 1, "jalprsxwo", command_fit},
    {"pose", "AVATAR and CLIP.bvh", 2, "jtHni", command_pose},
};

static bool parse_number(const char *option, double min, double max, float *value, Error *error) {
    double parsed = 0;
    bool valid = number_parse_real(optarg, min, max, &parsed);
    *value = (float)parsed;
    return valid || error_set(error, "--%s must be a number from %g to %g, not \"%s\"", option, min,
                              max, optarg);
}

static bool parse_triple(const char *option, double limit, double unit, float values[3],
                         Error *error) {
    char digits[3][64];
    char extra;
    bool valid = sscanf(optarg, " %63[^, ] , %63[^, ] , %63[^, ] %c", digits[0], digits[1],
                        digits[2], &extra) == 3;
    for (int axis = 0; axis < 3 && valid; axis++) {
        double value = 0;
        valid = number_parse_real(digits[axis], -limit, limit, &value);
        values[axis] = (float)(value * unit);
    }
    return valid || error_set(error, "--%s must be three numbers within %g, as X,Y,Z, not \"%s\"",
                              option, limit, optarg);
}

static bool parse_mismatch(GatherRigMismatch *mismatch, Error *error) {
    static const char *const NAMES[] = {"none", "ignore", "parent", "ancestor", "auto", "fake"};
    for (*mismatch = 0; *mismatch < COUNT_OF(NAMES); ++*mismatch) {
        if (text_equal_nocase(optarg, NAMES[*mismatch])) {
            return true;
        }
    }
    return error_set(error, "--mismatch must be none, ignore, parent, ancestor, auto or fake");
}

static bool parse_option(RigOptions *options, int letter, Error *error) {
    switch (letter) {
    case 'm':
        return parse_mismatch(&options->mismatch, error);
    case 'p':
        return parse_triple("position", RIG_REACH_MAX_M, 1, options->fit.position_m, error);
    case 'r':
        return parse_triple("rotation", 3600, M_PI / 180, options->fit.rotation, error);
    case 's':
        return parse_number("scale", RIG_FIT_SCALE_MIN, RIG_FIT_SCALE_MAX, &options->fit.scale,
                            error);
    case 't':
        return parse_number("time", 0, RIG_NUMBER_MAX, &options->time_s, error);
    case 'H':
        return parse_number("height", RIG_HEIGHT_MIN_M, RIG_HEIGHT_MAX_M,
                            &options->avatar_def.player_height_m, error);
    default:
        return true; // a switch or a text, which is left to store_words
    }
}

static void store_words(const char *const *given, RigOptions *options) {
    options->json = given['j'];
    options->populate = given['P'];
    options->custom = given['c'];
    options->avatar = given['a'];
    options->output = given['o'];
    options->item = given['i'];
    options->fit.slot = given['l'];
    options->fit.weapon_type = given['w'];
    options->fit.humanoid_axes = given['x'];
    options->avatar_def.without_ik = given['n'];
}

static const RigCommand *find_command(const char *name, Error *error) {
    Nearest nearest = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(name, COMMANDS[i].name) == 0) {
            return &COMMANDS[i];
        }
        nearest_offer(&nearest, COMMANDS[i].name);
    }
    error_set(error, "there is no command \"%s\"", name);
    if (nearest.best) {
        error_set(error, "%s; did you mean %s?", error->message, nearest.best);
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

// `given` has the argument of each option on the line, by its letter.
static const RigCommand *check_call(char **words, int count, const char *const *given,
                                    RigOptions *options, Error *error) {
    if (count == 0) {
        error_set(error, "name a command: inspect, map, fit or pose");
        return NULL;
    }
    const RigCommand *command = find_command(words[0], error);
    bool valid = command && (count - 1 == command->file_count ||
                             error_set(error, "%s takes %s", command->name, command->files));
    for (const struct option *option = OPTIONS; option->name && valid; option++) {
        valid = !given[option->val] || strchr(command->options, option->val) ||
                error_set(error, "%s does not take --%s", command->name, option->name);
    }
    options->files = words + 1;
    store_words(given, options);
    return valid && (command->run != command_fit || check_fit(options, error)) ? command : NULL;
}

static int complain(const Error *error, int status) {
    if (error) {
        fprintf(stderr, "gatherrig: %s\n", output_escape(error->message).text);
    }
    if (status == EXIT_USAGE) {
        fprintf(stderr, "Try 'gatherrig --help'.\n");
    }
    return status;
}

int main(int argc, char **argv) {
    RigOptions options = {.fit.size = sizeof options.fit,
                          .avatar_def.size = sizeof options.avatar_def};
    const char *given[UINT8_MAX + 1] = {NULL};
    Error error;
    for (int letter; (letter = getopt_long(argc, argv, "ho:", OPTIONS, NULL)) != -1;) {
        if (letter == 'h' || letter == 'V') {
            fputs(letter == 'h' ? HELP : "gatherrig " GATHER_VERSION "\n", stdout);
            return EXIT_SUCCESS;
        }
        if (letter == '?' || !parse_option(&options, letter, &error)) {
            return complain(letter == '?' ? NULL : &error, EXIT_USAGE);
        }
        given[letter] = optarg ? optarg : "";
    }
    const RigCommand *command = check_call(argv + optind, argc - optind, given, &options, &error);
    if (!command) {
        return complain(&error, EXIT_USAGE);
    }
    bool done = command->run(&options, &error) &&
                ((fflush(stdout) == 0 && !ferror(stdout)) ||
                 error_set(&error, "cannot write the output: %s", strerror(errno)));
    return done ? EXIT_SUCCESS : complain(&error, EXIT_FAILURE);
}
