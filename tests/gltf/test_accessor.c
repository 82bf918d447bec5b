#include "base/text.h"
#include "gltf/accessor.h"
#include "tests/gltf/model.h"
#include "tests/support/suite.h"

#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

static const cJSON FIRST = {.type = cJSON_Number};

static void assert_reads(TestModel *model, const float *expected, size_t count) {
    GltfArray array;
    Gltf *gltf = test_model_open(model, "'nodes':[]");
    ck_assert_msg(gltf_read_accessor(gltf, &FIRST, 3, &array, &model->error), "%s",
                  model->error.message);
    ck_assert_uint_eq(array.count, count);
    for (size_t i = 0; i < 3 * count; i++) {
        ck_assert_float_eq_tol(array.values[i], expected[i], 1e-4f);
    }
    free(array.values);
    test_model_free(model);
}

static void assert_refused(TestModel *model, const char *cause, GltfObstacle obstacle) {
    GltfArray array;
    Gltf *gltf = test_model_open(model, "'nodes':[]");
    ck_assert(!gltf_read_accessor(gltf, &FIRST, 3, &array, &model->error));
    ck_assert_msg(strstr(model->error.message, cause), "%s", model->error.message);
    ck_assert_int_eq(gltf->obstacle, obstacle);
    free(array.values);
    test_model_free(model);
}

static const struct {
    const char *accessor;
    uint8_t bytes[8];
    float expected[3];
} INTEGERS[] = {
    {"5120", {0x80, 0x7f, 0xff}, {-128, 127, -1}},
    {"5120,'normalized':true", {0x80, 0x7f, 0x81}, {-1, 1, -1}},
    {"5121,'normalized':true", {0, 255, 51}, {0, 1, 0.2f}},
    {"5122", {0, 0x80, 0xff, 0x7f, 1, 0}, {-32768, 32767, 1}},
    {"5122,'normalized':true", {0, 0x80, 0xff, 0x7f, 0, 0x40}, {-1, 1, 0.5f}},
    {"5123,'normalized':true,'byteOffset':2", {9, 9, 0, 0, 0xff, 0xff, 0, 0x80}, {0, 1, 0.5f}},
};

START_TEST(integers_are_dequantized) {
    TestModel model = {0};
    char fields[128];
    text_format(fields, sizeof fields, "'bufferView':0,'count':1,'componentType':%s",
                INTEGERS[_i].accessor);
    test_model_view(&model, INTEGERS[_i].bytes, sizeof INTEGERS[_i].bytes, "");
    test_model_accessor(&model, fields);
    assert_reads(&model, INTEGERS[_i].expected, 1);
}

START_TEST(a_declared_box_is_dequantized_too) {
    TestModel model = {0};
    test_model_accessor(&model, "'componentType':5122,'normalized':true,'min':[-32767,0,0],"
                                "'max':[0,32767,0]");
    vec3s ends[2];
    ck_assert(gltf_declared_box(test_model_open(&model, "'nodes':[]"), &FIRST, ends));
    ck_assert_float_eq(ends[0].x, -1);
    ck_assert_float_eq(ends[1].y, 1);
    test_model_free(&model);
}

static TestModel sparse_model(const char *base, uint8_t index) {
    TestModel model = {0};
    test_model_view(&model, (const float[]){1, 2, 3, 0, 4, 5, 6, 0}, 32, ",'byteStride':16");
    test_model_view(&model, (const float[]){7, 8, 9}, 12, "");
    test_model_view(&model, &index, 1, "");
    char fields[256];
    text_format(fields, sizeof fields,
                "%s'componentType':5126,'count':2,'sparse':{'count':1,'values':{'bufferView':1},"
                "'indices':{'bufferView':2,'componentType':5121}}",
                base);
    test_model_accessor(&model, fields);
    return model;
}

START_TEST(a_sparse_accessor_changes_its_view_or_else_zeros) {
    TestModel model = sparse_model("'bufferView':0,", 0);
    assert_reads(&model, (const float[]){7, 8, 9, 4, 5, 6}, 2);
    model = sparse_model("", 1);
    assert_reads(&model, (const float[]){0, 0, 0, 7, 8, 9}, 2);
    model = sparse_model("", 2);
    assert_refused(&model, "sparse index", GLTF_OBSTACLE_NONE);
}

static const float POINTS[] = {1, 2, 3, -4, 5.5f, 6};

// `fields` come first in the extension, where they win over those that follow.
static TestModel compressed_model(const char *extension, const char *fields) {
    // POINTS as the filter has them: an exponent of two in the top byte, and a mantissa below it.
    static const uint32_t FILTERED[] = {1, 2, 3, 0x00fffffc, 0xff00000b, 6};
    uint8_t packed[1024];
    meshopt_encodeVertexVersion(0);
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, FILTERED, 2, 12);
    char view[256];
    text_format(view, sizeof view,
                ",'extensions':{'%s_meshopt_compression':{%s'buffer':0,'byteLength':%zu,'count':2,"
                "'byteStride':12,'mode':'ATTRIBUTES','filter':'EXPONENTIAL'}}",
                extension, fields, size);
    TestModel model = {0};
    test_model_view(&model, packed, size, view);
    test_model_accessor(&model, "'bufferView':0,'componentType':5126,'count':2");
    return model;
}

START_TEST(a_compressed_view_is_decoded_and_filtered) {
    TestModel model = compressed_model(_i ? "KHR" : "EXT", "");
    assert_reads(&model, POINTS, 2);
}

// meshoptimizer would abort on several of these.
static const char *const BAD_COMPRESSION[][2] = {
    {"'byteStride':6,", "invalid meshopt"},
    {"'byteStride':260,", "invalid meshopt"},
    {"'count':0,", "invalid meshopt"},
    {"'filter':'QUATERNION',", "invalid meshopt"},
    {"'filter':'OCTAHEDRAL',", "invalid meshopt"},
    {"'mode':'TRIANGLES','byteStride':4,", "invalid meshopt"},
    {"'mode':'INDICES',", "invalid meshopt"},
    {"'byteOffset':9,", "out of range of its buffer"},
    {"'byteLength':20,", "is damaged"},
};

START_TEST(bad_compression_is_refused_with_its_cause) {
    TestModel model = compressed_model("EXT", BAD_COMPRESSION[_i][0]);
    assert_refused(&model, BAD_COMPRESSION[_i][1], GLTF_OBSTACLE_NONE);
}

START_TEST(what_is_beyond_the_reader_is_not_called_broken) {
    TestModel model = compressed_model("KHR", "");
    model.binary.data[0] |= 0x0f; // the stream's version
    assert_refused(&model, "of a version", GLTF_OBSTACLE_UNSUPPORTED);
    model = compressed_model("EXT", "'count':2000000000,");
    assert_refused(&model, "more than 256 MiB", GLTF_OBSTACLE_UNSUPPORTED);
    model = (TestModel){0};
    test_model_accessor(&model, "'componentType':5126,'count':2000000000");
    assert_refused(&model, "more than 16777216 numbers", GLTF_OBSTACLE_UNSUPPORTED);
}

START_TEST(an_accessor_must_fit_its_view_and_its_use) {
    static const char *const BAD[][2] = {
        {"'bufferView':0,'componentType':5126,'count':3", "out of range of its bufferView"},
        {"'bufferView':0,'componentType':5124,'count':1", "unusable type"},
        {"'bufferView':1,'componentType':5126,'count':1", "names a bufferView"},
        {"'bufferView':0,'componentType':5126,'count':1,'type':'VEC2'", "the type VEC3"},
    };
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        TestModel model = {0};
        test_model_view(&model, POINTS, sizeof POINTS, "");
        test_model_accessor(&model, BAD[i][0]);
        assert_refused(&model, BAD[i][1], GLTF_OBSTACLE_NONE);
    }
}

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, integers_are_dequantized, 0, COUNT_OF(INTEGERS));
    tcase_add_test(tests, a_declared_box_is_dequantized_too);
    tcase_add_test(tests, a_sparse_accessor_changes_its_view_or_else_zeros);
    tcase_add_loop_test(tests, a_compressed_view_is_decoded_and_filtered, 0, 2);
    tcase_add_loop_test(tests, bad_compression_is_refused_with_its_cause, 0,
                        COUNT_OF(BAD_COMPRESSION));
    tcase_add_test(tests, what_is_beyond_the_reader_is_not_called_broken);
    tcase_add_test(tests, an_accessor_must_fit_its_view_and_its_use);
}
