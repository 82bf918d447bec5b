#include "tests/fuzz/rig_seeds.h"

#include "base/humanoid.h"

#include <meshoptimizer.h>

// The trunk, the limbs and one thumb: a whole humanoid, in a small file.
#define BONE_COUNT (GATHER_BONE_LEFT_THUMB_DISTAL + 1)

#define NAME_WORDS                                                                                 \
    "mixamorig: Bip01 J_Bip_L_ DEF- _L .R Left Right pelvis spine1 thigh calf ball clavicle "      \
    "forearm twist wrist index pinky Finger0 end nub ik root \xEF\xBB\xBF \xFF\xFE"

static void append_joint(Buffer *seed, GatherBone bone) {
    const HumanoidBone *joint = humanoid_bone(bone);
    bool is_root = bone == GATHER_BONE_HIPS;
    buffer_printf(seed, "%s %s\n{\nOFFSET %g %g %g\nCHANNELS %s Zrotation Xrotation Yrotation\n",
                  is_root ? "ROOT" : "JOINT", joint->name, joint->offset_m[0], joint->offset_m[1],
                  joint->offset_m[2], is_root ? "6 Xposition Yposition Zposition" : "3");
    bool is_tip = true;
    for (GatherBone child = bone + 1; child < BONE_COUNT; child++) {
        if (humanoid_bone(child)->parent == bone) {
            append_joint(seed, child);
            is_tip = false;
        }
    }
    buffer_append_text(seed, is_tip ? "End Site\n{\nOFFSET 0 0 0.1\n}\n}\n" : "}\n");
}

void rig_seeds_bvh(FuzzCorpus *corpus) {
    Buffer *seed = fuzz_new_seed(corpus);
    buffer_append_text(seed, "HIERARCHY\n");
    append_joint(seed, GATHER_BONE_HIPS);
    buffer_append_text(seed, "MOTION\nFrames: 3\nFrame Time: 0.1\n");
    for (int frame = 0; frame < 3; frame++) {
        buffer_printf(seed, "%d 0.9 0", frame);
        for (int channel = 0; channel < 3 * BONE_COUNT; channel++) {
            buffer_printf(seed, " %d", frame * (channel % 7));
        }
        buffer_append_text(seed, "\r\n");
    }
    fuzz_add_words(corpus, NAME_WORDS " e9 e-30 e38 nan inf 180 4294967295 JOINT Xposition");
}

static void append_nodes(Buffer *seed) {
    fuzz_append_json(seed, "'nodes':[");
    for (GatherBone bone = 0; bone < BONE_COUNT; bone++) {
        const HumanoidBone *joint = humanoid_bone(bone);
        buffer_printf(seed, "{\"name\":\"%s\",\"translation\":[%g,%g,%g],\"children\":[",
                      joint->name, joint->offset_m[0], joint->offset_m[1], joint->offset_m[2]);
        const char *comma = "";
        for (GatherBone child = bone + 1; child < BONE_COUNT; child++) {
            if (humanoid_bone(child)->parent == bone) {
                buffer_printf(seed, "%s%d", comma, child);
                comma = ",";
            }
        }
        buffer_append_text(seed, "]},");
    }
    fuzz_append_json(seed, "{'mesh':0,'skin':0,'rotation':[0,0,0,1],'scale':[1,1,1]},"
                           "{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}]");
}

// For each bone: `before`, then its name and `between` unless that is NULL, its node and `after`.
static void append_bones(Buffer *seed, const char *before, const char *between, const char *after) {
    for (GatherBone bone = 0; bone < BONE_COUNT; bone++) {
        fuzz_append_json(seed, bone > 0 ? "," : "");
        fuzz_append_json(seed, before);
        buffer_append_text(seed, between ? humanoid_bone(bone)->name : "");
        fuzz_append_json(seed, between ? between : "");
        buffer_printf(seed, "%d%s", bone, after);
    }
}

// All but the closing brace. Its accessors lie over those of append_buffer.
static Buffer *start_gltf(FuzzCorpus *corpus, const char *uri) {
    Buffer *seed = fuzz_new_seed(corpus);
    fuzz_append_json(seed, "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0,25,26]}],");
    append_nodes(seed);
    fuzz_append_json(seed, ",'skins':[{'joints':[");
    append_bones(seed, "", NULL, "");
    fuzz_append_json(
        seed,
        "]},{'joints':[0],'inverseBindMatrices':3}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':2,'type':'VEC3',"
        "'min':[0,0,0],'max':[0,1.6,0]},"
        "{'bufferView':1,'componentType':5121,'count':2,'type':'VEC4'},"
        "{'bufferView':1,'byteOffset':4,'componentType':5121,'normalized':true,'count':2,"
        "'type':'VEC4'},{'bufferView':2,'componentType':5126,'count':1,'type':'MAT4'}],"
        "'bufferViews':[{'buffer':0,'byteLength':24},"
        "{'buffer':0,'byteOffset':24,'byteLength':16,'byteStride':8},"
        "{'buffer':0,'byteOffset':40,'byteLength':64}],'buffers':[{'byteLength':104");
    fuzz_append_json(seed, uri);
    buffer_append_text(seed, "}]");
    return seed;
}

static void append_buffer(Buffer *seed) {
    static const float POSITIONS[] = {0, 0, 0, 0, 1.6F, 0};
    static const uint8_t SKINNING[] = {0, 0, 0, 0, 255, 0, 0, 0, 5, 4, 0, 0, 200, 55, 0, 0};
    static const float BIND[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1};
    buffer_append_text(seed, FUZZ_MARK);
    buffer_append(seed, POSITIONS, sizeof POSITIONS);
    buffer_append(seed, SKINNING, sizeof SKINNING);
    buffer_append(seed, BIND, sizeof BIND);
}

// A compressed strip, with a sparse morph target, drawn once for each of its own corners.
static void append_packed_mesh(Buffer *seed) {
    static const uint16_t CORNERS[] = {0, 0, 0, 0, 9, 0, 0, 0, 0, 9, 0, 0, 9, 9, 0, 0};
    uint8_t bytes[128] = {0, 1, 2, 3};
    meshopt_encodeVertexVersion(0);
    size_t size = meshopt_encodeVertexBuffer(bytes + 4, sizeof bytes - 4, CORNERS, 4, 8);
    fuzz_append_json(
        seed,
        "{'asset':{'version':'2.0'},'extensionsRequired':['EXT_meshopt_compression'],"
        "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}"
        "}}}],"
        "'meshes':[{'weights':[0.5],'primitives':[{'mode':5,'indices':1,"
        "'attributes':{'POSITION':0},'targets':[{'POSITION':2}]}]}],"
        "'accessors':[{'bufferView':1,'componentType':5123,'normalized':true,'count':4,"
        "'min':[0,0,0],'max':[9,9,0]},{'bufferView':0,'componentType':5121,'count':4},"
        "{'componentType':5120,'count':4,'sparse':{'count':1,'values':{'bufferView':0},"
        "'indices':{'bufferView':0,'componentType':5121}}}],"
        "'buffers':[{'byteLength':128},{'byteLength':32}],"
        "'bufferViews':[{'buffer':0,'byteLength':4},{'buffer':1,'byteLength':32,'byteStride':8,"
        "'extensions':{'EXT_meshopt_compression':{'mode':'ATTRIBUTES','filter':'NONE','count':4,"
        "'byteStride':8,'buffer':0,'byteOffset':4,'byteLength':");
    buffer_printf(seed, "%zu}}}]}" FUZZ_MARK, size);
    buffer_append(seed, bytes, sizeof bytes);
}

void rig_seeds_gltf(FuzzCorpus *corpus) {
    append_packed_mesh(fuzz_new_seed(corpus));

    Buffer *seed = start_gltf(corpus, "");
    fuzz_append_json(seed, ",'extensions':{'VRMC_vrm':{'humanoid':{'humanBones':{");
    append_bones(seed, "'", "':{'node':", "}");
    buffer_append_text(seed, "}}}}}");
    append_buffer(seed);

    seed = start_gltf(corpus, ",'uri':'a%20b.bin'");
    fuzz_append_json(seed, ",'extensions':{'VRM':{'humanoid':{'humanBones':[");
    append_bones(seed, "{'bone':'", "','node':", "}");
    buffer_append_text(seed, "]}}}}");
    append_buffer(seed);

    seed = start_gltf(corpus, ",'uri':'data:application/octet-stream;base64,AAAAAAAAAAA='");
    buffer_append_text(seed, "}");

    fuzz_append_json(
        fuzz_new_seed(corpus),
        "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'children':[1],"
        "'extras':{'hyperscape':{'version':2,'vrmBoneName':'rightHand','originalSlot':'weapon',"
        "'weaponType':'sword','avatarId':'a','avatarHeight':1.6,"
        "'relativeMatrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],"
        "'humanoidMatrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}}},"
        "{'name':'EquipmentWrapper','scale':[2,2,2],'children':[2]},{'name':'blade'}]}");

    // A scene that lists a child, which a fitting must not give a second parent.
    fuzz_append_json(fuzz_new_seed(corpus), "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0,1]}],"
                                            "'nodes':[{'children':[1]},{}]}");

    // A body whose only bones have no inverse, for a part to follow.
    fuzz_append_json(fuzz_new_seed(corpus),
                     "{'asset':{'version':'2.0'},'nodes':[{'scale':[0,2,2]}]}");

    buffer_append(fuzz_new_seed(corpus), "glTF\2\0\0\0\x18\0\0\0\4\0\0\0JSON{}  ", 24);
    fuzz_add_words(
        corpus, NAME_WORDS
        " 5120 5122 5123 5125 sparse TRIANGLES INDICES OCTAHEDRAL QUATERNION EXPONENTIAL "
        "KHR_draco_mesh_compression ROTATION SCALE JOINTS_1 WEIGHTS_1");
}

void rig_seeds_tsv(FuzzCorpus *corpus) {
    Buffer *seed = fuzz_new_seed(corpus);
    buffer_append_text(seed, "bone\tparent\n");
    for (GatherBone bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        GatherBone parent = humanoid_bone(bone)->parent;
        buffer_printf(seed, "%s\t%s\n", humanoid_bone(bone)->name,
                      parent == GATHER_BONE_NONE ? "" : humanoid_bone(parent)->name);
    }
    buffer_append_text(fuzz_new_seed(corpus), "\xEF\xBB\xBFparent\tnote\tbone\r\n"
                                              "\ta\tBip01 Pelvis\r\n"
                                              "Bip01 Pelvis\tb\t\"thigh.L\"\r\n");
    fuzz_add_words(corpus, NAME_WORDS);
}
