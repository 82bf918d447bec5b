#include "libgatherrig/skeleton/bvh.h"

#include "base/text.h"
#include "libgatherrig/check.h"
#include "libgatherrig/humanoid/detect.h"
#include "libgatherrig/rig_limits.h"
#include "libgatherrig/skeleton/normalize.h"

#include <assert.h>
#include <stdlib.h>

#define QUOTED_MAX 40
#define FRAME_MIN_S 1e-4
#define FRAME_MAX_S 60.0

// The game that loads this library may have set a locale whose decimal mark is a comma.
#ifdef _WIN32
#define strtod_l _strtod_l
#define freelocale _free_locale
#define open_c_locale() _create_locale(LC_ALL, "C")
#else
#define open_c_locale() newlocale(LC_ALL_MASK, "C", (locale_t)0)
#endif

static bool is_space(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\n';
}

// Moves to the next word, and returns its length: 0 at the end of the text.
static size_t scanner_peek(BvhScanner *scanner) {
    for (; is_space(*scanner->at); scanner->at++) {
        scanner->line += *scanner->at == '\n';
    }
    const char *end = scanner->at;
    while (*end && !is_space(*end) && !strchr("{}:", *end)) {
        end++;
    }
    return end == scanner->at ? *end != '\0' : (size_t)(end - scanner->at);
}

// Takes the next word if it is this one, in any case. A colon after it goes with it.
static bool scanner_accept(BvhScanner *scanner, const char *word) {
    size_t length = scanner_peek(scanner);
    if (length != strlen(word)) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        if (text_lower(scanner->at[i]) != text_lower(word[i])) {
            return false;
        }
    }
    scanner->at += length;
    const char *after = scanner->at + strspn(scanner->at, " \t");
    scanner->at = *after == ':' ? after + 1 : scanner->at;
    return true;
}

// Takes the next word if it is a decimal number within RIG_NUMBER_MAX.
static bool scanner_number(BvhScanner *scanner, double *value) {
    size_t length = scanner_peek(scanner);
    char *end;
    *value = strtod_l(scanner->at, &end, scanner->locale);
    if (length == 0 || end != scanner->at + length ||
        strspn(scanner->at, "+-.0123456789eE") != length || fabs(*value) > RIG_NUMBER_MAX) {
        return false;
    }
    scanner->at = end;
    return true;
}

static const char *const CHANNELS[] = {"Xposition", "Yposition", "Zposition",
                                       "Xrotation", "Yrotation", "Zrotation"};

static bool fail_expecting(Bvh *bvh, const char *what, GatherRigError *error) {
    size_t length = scanner_peek(&bvh->scanner);
    if (length == 0) {
        return rig_fail(error, "line %d: the file is truncated: expected %s", bvh->scanner.line,
                        what);
    }
    return rig_fail(error, "line %d: expected %s, but found \"%.*s\"", bvh->scanner.line, what,
                    (int)MIN_OF(length, QUOTED_MAX), bvh->scanner.at);
}

static bool expect(Bvh *bvh, const char *word, GatherRigError *error) {
    return scanner_accept(&bvh->scanner, word) || fail_expecting(bvh, word, error);
}

static bool read_count(Bvh *bvh, const char *what, int32_t max, int32_t *count,
                       GatherRigError *error) {
    double value;
    if (!scanner_number(&bvh->scanner, &value)) {
        return fail_expecting(bvh, what, error);
    }
    *count = (int32_t)value;
    return (*count == value && value >= 0 && value <= max) ||
           rig_fail(error, "line %d: %s must be a whole number from 0 to %d", bvh->scanner.line,
                    what, max);
}

static bool read_offset(Bvh *bvh, float offset[3], GatherRigError *error) {
    if (!expect(bvh, "{", error) || !expect(bvh, "OFFSET", error)) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        double value;
        if (!scanner_number(&bvh->scanner, &value)) {
            return fail_expecting(bvh, "a finite number in OFFSET", error);
        }
        offset[axis] = (float)value;
    }
    return true;
}

static bool read_channels(Bvh *bvh, int32_t bone, GatherRigError *error) {
    int32_t count = 0;
    if (scanner_accept(&bvh->scanner, "CHANNELS") &&
        !read_count(bvh, "the number of CHANNELS", COUNT_OF(CHANNELS), &count, error)) {
        return false;
    }
    if (!ARRAY_TRY_RESERVE(&bvh->channels, bvh->channels.count + count)) {
        return rig_fail_memory(error);
    }
    for (int32_t i = 0; i < count; i++) {
        uint8_t kind = 0;
        while (kind < COUNT_OF(CHANNELS) && !scanner_accept(&bvh->scanner, CHANNELS[kind])) {
            kind++;
        }
        if (kind == COUNT_OF(CHANNELS)) {
            return fail_expecting(bvh, "a channel such as Xrotation", error);
        }
        bvh->channels.items[bvh->channels.count++] = (BvhChannel){bone, kind % 3, kind >= 3};
    }
    return true;
}

// A name may have spaces in it, so it runs to the end of its line.
static bool read_joint(Bvh *bvh, int32_t parent, GatherRigError *error) {
    scanner_peek(&bvh->scanner);
    const char *name = bvh->scanner.at;
    size_t length = strcspn(name, "\n{");
    bvh->scanner.at += length;
    while (length > 0 && strchr(" \t", name[length - 1])) {
        length--;
    }
    Bone *bone = skeleton_add(bvh->skeleton, name, length, error);
    if (!bone) {
        return false;
    }
    bone->parent = parent;
    return read_offset(bvh, bone->rest.position, error) &&
           read_channels(bvh, bvh->skeleton->count - 1, error);
}

static bool read_end_site(Bvh *bvh, GatherRigError *error) {
    float unused[3];
    bvh->scanner.at += strcspn(bvh->scanner.at, "\n{");
    return read_offset(bvh, unused, error) && expect(bvh, "}", error);
}

static bool read_hierarchy(Bvh *bvh, GatherRigError *error) {
    BvhScanner *scanner = &bvh->scanner;
    scanner_accept(scanner, "HIERARCHY");
    int32_t open = NO_BONE;
    bool read = true;
    while (read) {
        if (scanner_accept(scanner, open == NO_BONE ? "ROOT" : "JOINT")) {
            read = read_joint(bvh, open, error);
            open = bvh->skeleton->count - 1;
        } else if (open == NO_BONE) {
            return bvh->skeleton->count > 0 || fail_expecting(bvh, "ROOT", error);
        } else if (scanner_accept(scanner, "End")) {
            read = read_end_site(bvh, error);
        } else if (scanner_accept(scanner, "}")) {
            open = bvh->skeleton->bones[open].parent;
        } else {
            read = fail_expecting(bvh, "JOINT, End Site or }", error);
        }
    }
    return false;
}

static bool read_motion_header(Bvh *bvh, GatherRigError *error) {
    if (scanner_peek(&bvh->scanner) == 0) {
        return true;
    }
    if (!expect(bvh, "MOTION", error) || !expect(bvh, "Frames", error) ||
        !read_count(bvh, "the number of Frames", RIG_CLIP_FRAMES_MAX, &bvh->frame_count, error) ||
        !expect(bvh, "Frame", error) || !expect(bvh, "Time", error)) {
        return false;
    }
    if (!scanner_number(&bvh->scanner, &bvh->frame_s)) {
        return fail_expecting(bvh, "the Frame Time", error);
    }
    return bvh->frame_count < 2 || (bvh->frame_s >= FRAME_MIN_S && bvh->frame_s <= FRAME_MAX_S) ||
           rig_fail(error, "line %d: the Frame Time must be from %g to %g seconds",
                    bvh->scanner.line, FRAME_MIN_S, FRAME_MAX_S);
}

static bool read_value(Bvh *bvh, double *value, GatherRigError *error) {
    if (scanner_number(&bvh->scanner, value)) {
        return true;
    }
    if (scanner_peek(&bvh->scanner) == 0) {
        return rig_fail(error, "the file is truncated: it ends in frame %d of %d",
                        bvh->frames_read + 1, bvh->frame_count);
    }
    return fail_expecting(bvh, "a finite number", error);
}

bool bvh_next_frame(Bvh *bvh, GatherRigError *error) {
    assert(bvh->frames_read < bvh->frame_count);
    for (int32_t bone = 0; bone < bvh->skeleton->count; bone++) {
        bvh->locals[bone] = bvh->skeleton->bones[bone].rest;
        quat_store(glms_quat_identity(), bvh->locals[bone].rotation);
    }
    for (size_t i = 0; i < bvh->channels.count; i++) {
        const BvhChannel *channel = &bvh->channels.items[i];
        GatherRigLocal *local = &bvh->locals[channel->bone];
        double value;
        if (!read_value(bvh, &value, error)) {
            return false;
        }
        if (channel->rotates) {
            vec3s axis = glms_vec3_zero();
            axis.raw[channel->axis] = 1;
            versors turn = glms_quatv(glm_rad((float)value), axis);
            quat_store(glms_quat_mul(quat_load(local->rotation), turn), local->rotation);
        } else {
            local->position[channel->axis] = (float)value;
        }
    }
    bvh->frames_read++;
    return true;
}

bool bvh_check_frames(Bvh *bvh, GatherRigError *error) {
    for (; bvh->frames_read < bvh->frame_count; bvh->frames_read++) {
        for (size_t i = 0; i < bvh->channels.count; i++) {
            double value;
            if (!read_value(bvh, &value, error)) {
                return false;
            }
        }
    }
    return true;
}

// Some exporters lay every bone along one axis, so that the offsets alone make no figure.
static bool rest_in_first_frame(Bvh *bvh, GatherRigError *error) {
    BvhScanner start = bvh->scanner;
    if (!bvh_next_frame(bvh, error)) {
        return false;
    }
    for (int32_t bone = 0; bone < bvh->skeleton->count; bone++) {
        bvh->skeleton->bones[bone].rest = bvh->locals[bone];
    }
    bvh->scanner = start;
    bvh->frames_read = 0;
    return true;
}

bool bvh_is_one(const char *text) {
    BvhScanner scanner = {.at = text};
    return scanner_accept(&scanner, "HIERARCHY") || scanner_accept(&scanner, "ROOT");
}

bool bvh_open(Bvh *bvh, const char *text, GatherRigSkeleton *skeleton, GatherRigError *error) {
    *bvh = (Bvh){.scanner = {text, 1, open_c_locale()}, .skeleton = skeleton};
    if (!bvh->scanner.locale) {
        return rig_fail_memory(error);
    }
    skeleton->format = GATHERRIG_FORMAT_BVH;
    if (!read_hierarchy(bvh, error) || !read_motion_header(bvh, error) ||
        !skeleton_link(skeleton, error) || !detect_humanoid(skeleton, error)) {
        return false;
    }
    bvh->locals = rig_allocate(skeleton->count, sizeof *bvh->locals, error);
    if (!bvh->locals) {
        return false;
    }
    if (bvh->frame_count > 0 && normalize_is_folded(skeleton) && !rest_in_first_frame(bvh, error)) {
        return false;
    }
    return normalize_skeleton(skeleton, 0, error);
}

void bvh_close(Bvh *bvh) {
    if (bvh->scanner.locale) {
        freelocale(bvh->scanner.locale);
    }
    free(bvh->channels.items);
    free(bvh->locals);
}
