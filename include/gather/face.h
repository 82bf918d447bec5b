// Faces: sending the player's own, and showing those of the players near them.
#ifndef GATHER_FACE_H
#define GATHER_FACE_H

#include "gather/client.h"

#ifdef __cplusplus
extern "C" {
#endif

// The preset expressions of VRM 1.0, but for those that follow from the gaze.
typedef enum GatherExpression {
    GATHER_EXPRESSION_HAPPY,
    GATHER_EXPRESSION_ANGRY,
    GATHER_EXPRESSION_SAD,
    GATHER_EXPRESSION_RELAXED,
    GATHER_EXPRESSION_SURPRISED,
    GATHER_EXPRESSION_AA,
    GATHER_EXPRESSION_IH,
    GATHER_EXPRESSION_OU,
    GATHER_EXPRESSION_EE,
    GATHER_EXPRESSION_OH,
    GATHER_EXPRESSION_BLINK_LEFT,
    GATHER_EXPRESSION_BLINK_RIGHT,
    GATHER_EXPRESSION_COUNT
} GatherExpression;

// ARKit's blend shapes, in the order of their names.
typedef enum GatherArkitShape {
    GATHER_ARKIT_BROW_DOWN_LEFT,
    GATHER_ARKIT_BROW_DOWN_RIGHT,
    GATHER_ARKIT_BROW_INNER_UP,
    GATHER_ARKIT_BROW_OUTER_UP_LEFT,
    GATHER_ARKIT_BROW_OUTER_UP_RIGHT,
    GATHER_ARKIT_CHEEK_PUFF,
    GATHER_ARKIT_CHEEK_SQUINT_LEFT,
    GATHER_ARKIT_CHEEK_SQUINT_RIGHT,
    GATHER_ARKIT_EYE_BLINK_LEFT,
    GATHER_ARKIT_EYE_BLINK_RIGHT,
    GATHER_ARKIT_EYE_LOOK_DOWN_LEFT,
    GATHER_ARKIT_EYE_LOOK_DOWN_RIGHT,
    GATHER_ARKIT_EYE_LOOK_IN_LEFT,
    GATHER_ARKIT_EYE_LOOK_IN_RIGHT,
    GATHER_ARKIT_EYE_LOOK_OUT_LEFT,
    GATHER_ARKIT_EYE_LOOK_OUT_RIGHT,
    GATHER_ARKIT_EYE_LOOK_UP_LEFT,
    GATHER_ARKIT_EYE_LOOK_UP_RIGHT,
    GATHER_ARKIT_EYE_SQUINT_LEFT,
    GATHER_ARKIT_EYE_SQUINT_RIGHT,
    GATHER_ARKIT_EYE_WIDE_LEFT,
    GATHER_ARKIT_EYE_WIDE_RIGHT,
    GATHER_ARKIT_JAW_FORWARD,
    GATHER_ARKIT_JAW_LEFT,
    GATHER_ARKIT_JAW_OPEN,
    GATHER_ARKIT_JAW_RIGHT,
    GATHER_ARKIT_MOUTH_CLOSE,
    GATHER_ARKIT_MOUTH_DIMPLE_LEFT,
    GATHER_ARKIT_MOUTH_DIMPLE_RIGHT,
    GATHER_ARKIT_MOUTH_FROWN_LEFT,
    GATHER_ARKIT_MOUTH_FROWN_RIGHT,
    GATHER_ARKIT_MOUTH_FUNNEL,
    GATHER_ARKIT_MOUTH_LEFT,
    GATHER_ARKIT_MOUTH_LOWER_DOWN_LEFT,
    GATHER_ARKIT_MOUTH_LOWER_DOWN_RIGHT,
    GATHER_ARKIT_MOUTH_PRESS_LEFT,
    GATHER_ARKIT_MOUTH_PRESS_RIGHT,
    GATHER_ARKIT_MOUTH_PUCKER,
    GATHER_ARKIT_MOUTH_RIGHT,
    GATHER_ARKIT_MOUTH_ROLL_LOWER,
    GATHER_ARKIT_MOUTH_ROLL_UPPER,
    GATHER_ARKIT_MOUTH_SHRUG_LOWER,
    GATHER_ARKIT_MOUTH_SHRUG_UPPER,
    GATHER_ARKIT_MOUTH_SMILE_LEFT,
    GATHER_ARKIT_MOUTH_SMILE_RIGHT,
    GATHER_ARKIT_MOUTH_STRETCH_LEFT,
    GATHER_ARKIT_MOUTH_STRETCH_RIGHT,
    GATHER_ARKIT_MOUTH_UPPER_UP_LEFT,
    GATHER_ARKIT_MOUTH_UPPER_UP_RIGHT,
    GATHER_ARKIT_NOSE_SNEER_LEFT,
    GATHER_ARKIT_NOSE_SNEER_RIGHT,
    GATHER_ARKIT_TONGUE_OUT,
    GATHER_ARKIT_COUNT
} GatherArkitShape;

// Which weights a face has.
typedef enum GatherFaceKind {
    GATHER_FACE_VRM,         // `expressions`, from no mouth tracker: the mouth follows the voice
    GATHER_FACE_VRM_TRACKED, // `expressions`, with the vowels as they are given
    GATHER_FACE_ARKIT        // `arkit`
} GatherFaceKind;

// Weights run from 0 to 1. Left and right are the face's own.
typedef struct GatherFace {
    uint32_t size;
    GatherFaceKind kind;
    // Where the eyes look, relative to the head, each within a quarter turn.
    float gaze_yaw;   // to the left
    float gaze_pitch; // up
    float expressions[GATHER_EXPRESSION_COUNT];
    float arkit[GATHER_ARKIT_COUNT];
} GatherFace;

// Call it every frame: it sends 30 a second, and fewer while the face is still. Others see a
// neutral face a second after the last call. Values out of range are clamped, and NaN is refused.
GATHER_API GatherResult gather_send_face(GatherClient *client, const GatherFace *face);

// Another player's face at the time of the last poll. It is neutral if they send none or are far
// away, but for a mouth that follows their voice. Returns false if they are not in range, or
// `face->size` is not known. It never allocates.
GATHER_API bool gather_face(GatherClient *client, uint32_t player_id, GatherFace *face);

#ifdef __cplusplus
}
#endif

#endif
