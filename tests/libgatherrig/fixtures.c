#include "tests/libgatherrig/fixtures.h"

#include "base/humanoid.h"
#include "libgatherrig/rig_limits.h"
#include "platform/file.h"

#define NODES_MAX (GATHER_BONE_COUNT + GATHER_HAND_COUNT)

typedef struct {
    const char *name;
    int parent;
    GatherBone part;
    mat4s world;
} Node;

typedef struct {
    Node items[NODES_MAX];
    int count;
} Nodes;

static bool has_part(RigShape shape, GatherBone part) {
    bool finger = part >= GATHER_BONE_LEFT_THUMB_METACARPAL && part < GATHER_BONE_LEFT_EYE;
    return finger ? !shape.no_fingers : humanoid_bone(part)->required || !shape.few_joints;
}

static float length_of(RigShape shape, GatherBone part) {
    const char *name = humanoid_bone(part)->name;
    float share = 0;
    if (strstr(name, "LowerArm") || strstr(name, "Hand")) {
        share = shape.arms;
    } else if (strstr(name, "LowerLeg") || strstr(name, "Foot")) {
        share = shape.legs;
    }
    return share > 0 ? share : 1;
}

static mat4s joint_of(RigShape shape, GatherBone part) {
    const HumanoidBone *bone = humanoid_bone(part);
    vec3s offset = glms_vec3_scale(vec3_load(bone->offset_m), length_of(shape, part));
    if (part == GATHER_BONE_HIPS) {
        offset.y += 0.76f * (length_of(shape, GATHER_BONE_LEFT_FOOT) - 1);
        return glms_translate_make(offset);
    }
    mat4s joint = glms_translate(joint_of(shape, bone->parent), offset);
    bool lowered = shape.a_pose && strstr(bone->name, "UpperArm");
    return glms_rotate_z(joint, lowered ? copysignf(0.8f, -offset.x) : 0);
}

static int add_node(Nodes *nodes, RigShape shape, Node node) {
    float unit = shape.unit > 0 ? shape.unit : 1;
    if (shape.format == GATHERRIG_FORMAT_VRM0) {
        node.world =
            glms_translate_make(glms_vec3_mul(mat4_position(node.world), vec3_of(-1, 1, -1)));
    }
    node.world.col[3] = glms_vec4(glms_vec3_scale(mat4_position(node.world), unit), 1);
    if (shape.odd_axes) {
        node.world = glms_rotate(node.world, (float)nodes->count + 1, vec3_of(1, 2, 3));
    }
    nodes->items[nodes->count] = node;
    return nodes->count++;
}

static Nodes make_nodes(RigShape shape) {
    Nodes nodes = {.count = 0};
    int index[GATHER_BONE_COUNT];
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        const HumanoidBone *bone = humanoid_bone(part);
        bool loose = part == GATHER_BONE_HIPS || (shape.loose_feet && strstr(bone->name, "Foot"));
        int parent = index[part] = loose ? -1 : index[bone->parent];
        if (shape.twist_bones && strstr(bone->name, "Hand")) {
            mat4s halfway = glms_translate_x(joint_of(shape, part), -bone->offset_m[0] / 2);
            const char *name = part == GATHER_BONE_LEFT_HAND ? "leftTwist" : "rightTwist";
            parent = add_node(&nodes, shape, (Node){name, parent, GATHER_BONE_NONE, halfway});
        }
        if (has_part(shape, part)) {
            const char *name = shape.name ? shape.name : bone->name;
            index[part] =
                add_node(&nodes, shape, (Node){name, parent, part, joint_of(shape, part)});
        }
    }
    return nodes;
}

// Each list is written with a comma after every item, which this takes back.
static void close_list(Buffer *json, const char *closing) {
    json->size -= json->data[json->size - 1] == ',';
    buffer_append_text(json, closing);
}

static void write_node(Buffer *json, const Nodes *nodes, int index) {
    const Node *node = &nodes->items[index];
    mat4s above = node->parent < 0 ? glms_mat4_identity() : nodes->items[node->parent].world;
    float local[16];
    mat4_store(glms_mat4_mul(glms_mat4_inv(above), node->world), local);
    buffer_printf(json, "{\"name\":\"%s\",\"matrix\":[", node->name);
    for (int i = 0; i < 16; i++) {
        buffer_printf(json, "%.9g,", local[i]);
    }
    close_list(json, "],\"children\":[");
    for (int child = 0; child < nodes->count; child++) {
        if (nodes->items[child].parent == index) {
            buffer_printf(json, "%d,", child);
        }
    }
    close_list(json, "]},");
}

static const char *old_name(GatherBone part) {
    switch (part) {
    case GATHER_BONE_LEFT_THUMB_METACARPAL:
    case GATHER_BONE_RIGHT_THUMB_METACARPAL:
        return humanoid_bone(part + 1)->name;
    case GATHER_BONE_LEFT_THUMB_PROXIMAL:
        return "leftThumbIntermediate";
    case GATHER_BONE_RIGHT_THUMB_PROXIMAL:
        return "rightThumbIntermediate";
    default:
        return humanoid_bone(part)->name;
    }
}

static void write_humanoid(Buffer *json, const Nodes *nodes, bool old) {
    buffer_printf(json, ",\"extensions\":{\"%s\":{\"humanoid\":{\"humanBones\":%s",
                  old ? "VRM" : "VRMC_vrm", old ? "[" : "{");
    for (int i = 0; i < nodes->count; i++) {
        GatherBone part = nodes->items[i].part;
        if (part != GATHER_BONE_NONE) {
            buffer_printf(json, old ? "{\"bone\":\"%s\",\"node\":%d}," : "\"%s\":{\"node\":%d},",
                          old ? old_name(part) : humanoid_bone(part)->name, i);
        }
    }
    close_list(json, old ? "]}}}" : "}}}}");
}

Buffer rig_fixture_gltf(RigShape shape) {
    Nodes nodes = make_nodes(shape);
    Buffer json = {0};
    buffer_append_text(&json, "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[");
    for (int i = 0; i < nodes.count; i++) {
        write_node(&json, &nodes, i);
    }
    close_list(&json, "]");
    if (shape.skinned) {
        buffer_append_text(&json, ",\"skins\":[{\"joints\":[");
        for (int i = nodes.count - 1; i >= 0; i--) {
            if (i == 0 || nodes.items[i].part != shape.unskinned) {
                buffer_printf(&json, "%d,", i);
            }
        }
        close_list(&json, "]}]");
    }
    if (shape.format != GATHERRIG_FORMAT_STANDARD) {
        write_humanoid(&json, &nodes, shape.format == GATHERRIG_FORMAT_VRM0);
    }
    buffer_append_text(&json, "}");
    return json;
}

static GatherRigSkeleton *read_bytes(const void *bytes, size_t size) {
    GatherRigError error = {""};
    GatherRigSkeleton *skeleton = gatherrig_skeleton_read(bytes, size, &error);
    ck_assert_msg(skeleton, "%s", error.message);
    return skeleton;
}

static GatherRigSkeleton *read_and_free(Buffer bytes) {
    GatherRigSkeleton *skeleton = bytes.size > 0 ? read_bytes(bytes.data, bytes.size) : NULL;
    buffer_free(&bytes);
    return skeleton;
}

GatherRigSkeleton *rig_fixture_read(const char *text) {
    return read_bytes(text, strlen(text));
}

GatherRigSkeleton *rig_fixture(RigShape shape) {
    return read_and_free(rig_fixture_gltf(shape));
}

void rig_assert_refused(const void *bytes, size_t size, const char *cause) {
    GatherRigError error = {""};
    ck_assert_msg(!gatherrig_skeleton_read(bytes, size, &error), "not refused: %s", cause);
    rig_assert_mentions(error, cause);
}

Buffer rig_fixture_data(const char *name) {
    char path[1024];
    Buffer bytes = {0};
    if (test_data_path(name, path, sizeof path)) {
        ck_assert(file_read(path, RIG_FILE_SIZE_MAX, &bytes, NULL));
    }
    return bytes;
}

GatherRigSkeleton *rig_fixture_real(const char *name) {
    return read_and_free(rig_fixture_data(name));
}

GatherBodyPose rig_fixture_pose(float height_m, float bend, int seed) {
    GatherBodyPose pose;
    humanoid_rest_pose(&pose);
    pose.parts = GATHER_POSE_TOES | GATHER_POSE_FINGERS | GATHER_POSE_FACE;
    mat4s joints[GATHER_BONE_COUNT];
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        const HumanoidBone *bone = humanoid_bone(part);
        float at = (float)(seed * GATHER_BONE_COUNT + part);
        // Hips and legs stay straight, so that the player stands on the floor.
        bool still = part == GATHER_BONE_HIPS ||
                     (part >= GATHER_BONE_LEFT_UPPER_LEG && part <= GATHER_BONE_RIGHT_TOES);
        versors turn = glms_quatv(still ? 0 : bend * sinf(at),
                                  vec3_of(sinf(3 * at), cosf(5 * at), sinf(7 * at)));
        quat_store(turn, pose.rotations[part]);
        mat4s above = part == GATHER_BONE_HIPS ? mat4_from_scale(height_m / HUMANOID_HEIGHT_M)
                                               : joints[bone->parent];
        joints[part] = glms_mat4_mul(above, mat4_from_rigid(vec3_load(bone->offset_m), turn));
    }
    vec3_store(mat4_position(joints[GATHER_BONE_HIPS]), pose.hips);
    vec3_store(mat4_position(joints[GATHER_BONE_HEAD]), pose.head);
    vec3_store(mat4_position(joints[GATHER_BONE_LEFT_HAND]), pose.hands[GATHER_HAND_LEFT]);
    vec3_store(mat4_position(joints[GATHER_BONE_RIGHT_HAND]), pose.hands[GATHER_HAND_RIGHT]);
    return pose;
}

GatherRigAvatar *rig_fixture_avatar(const GatherRigSkeleton *skeleton, GatherRigAvatarDef def,
                                    const GatherBodyPose *pose) {
    GatherRigError error = {""};
    def.size = sizeof def;
    GatherRigAvatar *avatar = gatherrig_avatar_create(skeleton, &def, &error);
    ck_assert_msg(avatar && (!pose || gatherrig_avatar_pose(avatar, pose, &error)), "%s",
                  error.message);
    return avatar;
}

mat4s rig_anchor(GatherRigAvatar *avatar, const char *name) {
    float matrix[16];
    ck_assert_msg(gatherrig_anchor_matrix(avatar, name, NULL, matrix), "no anchor %s", name);
    return mat4_load(matrix);
}

vec3s rig_place(GatherRigAvatar *avatar, const char *anchor) {
    return mat4_position(rig_anchor(avatar, anchor));
}

float rig_matrix_gap(mat4s a, mat4s b) {
    float gap = 0;
    for (int column = 0; column < 4; column++) {
        float own = glms_vec4_distance(a.col[column], b.col[column]);
        gap = own <= gap ? gap : own;
    }
    return gap;
}
