// What src/rig calls. A function that gives a JsValue gives text, which says why, if it fails.
#pragma once

#include "gather/presence.h"
#include "gatherrig/gatherrig.h"
#include "javascript/wasm/js.h"

#include <cjson/cJSON.h>

// An avatar file, or the standard figure.
typedef struct {
    GatherRigSkeleton *skeleton;
    GatherRigFace *face; // NULL for the figure
} AvatarFile;

typedef struct Actor Actor;

// `text` and `key` may be NULL.
cJSON *JS_EXPORT(cjson_make)(int type, double number, const char *text, const char *key);

// Gives {pointer, nodes, hands, morphs}. Without `bytes` it is the figure.
JsValue JS_EXPORT(files_read_avatar)(const void *bytes, size_t size);
void JS_EXPORT(files_free_avatar)(AvatarFile *file);

// Fills in `fitting`, and gives the members of Fitting in src/rig/files.ts.
JsValue JS_EXPORT(files_read_fitting)(const void *bytes, size_t size, GatherRigFitting *fitting);

// Likewise. `options` is a FitOptions.
JsValue JS_EXPORT(files_make_fitting)(const AvatarFile *avatar, JsValue options,
                                      GatherRigFitting *fitting);

// Gives [pointer, size], and the caller frees that.
JsValue JS_EXPORT(files_write_fitting)(const void *item, size_t item_size, const AvatarFile *avatar,
                                       JsValue options);

Actor *JS_EXPORT(actor_create)(const AvatarFile *figure, double phase_s);
void JS_EXPORT(actor_destroy)(Actor *actor);

// The file must outlive its use. A height of 0 makes the avatar 1.6 m tall.
JsValue JS_EXPORT(actor_set_looks)(Actor *actor, const AvatarFile *file, float height_m,
                                   bool left_handed);

// `wears` is an array of Wear, as src/rig/actor.ts has it.
JsValue JS_EXPORT(actor_dress)(Actor *actor, JsValue wears);

// Where JavaScript puts what the next actor_pose is to show: a GatherPresence, a GatherBodyPose, a
// GatherHandPose, a GatherFace and the origin, for `part` from 0 to 4.
void *JS_EXPORT(actor_input)(Actor *actor, int part);

// `action` is a CannedAction, or ACTION_COUNT for the T-pose. Gives the floats that
// src/rig/actor.ts describes.
const float *JS_EXPORT(actor_pose)(Actor *actor, int action, float elapsed_s);

// NULL if the avatar has no such anchor.
const float *JS_EXPORT(actor_anchor)(Actor *actor, const char *name);
