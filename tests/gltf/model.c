#include "tests/gltf/model.h"

#include "base/text.h"
#include "tests/support/suite.h"

int test_model_view(TestModel *model, const void *bytes, size_t size, const char *fields) {
    buffer_printf(&model->views, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}",
                  model->view_count > 0 ? "," : "", model->binary.size, size, fields);
    buffer_append(&model->binary, bytes, size);
    return model->view_count++;
}

void test_model_accessor(TestModel *model, const char *fields) {
    buffer_printf(&model->accessors, "%s{%s}", model->accessors.size > 0 ? "," : "", fields);
}

void test_model_floats(TestModel *model, const float *values, int count, int width) {
    char fields[128];
    text_format(fields, sizeof fields, "'bufferView':%d,'componentType':5126,'count':%d",
                test_model_view(model, values, sizeof(float) * count * width, ""), count);
    test_model_accessor(model, fields);
}

static const void *resolve(void *user, const char *uri, size_t *size) {
    const TestModel *model = user;
    ck_assert_str_eq(uri, "model.bin");
    *size = model->binary.size;
    return model->binary.data;
}

Gltf *test_model_open(TestModel *model, const char *members) {
    buffer_printf(&model->text,
                  "{'asset':{'version':'2.0'},'buffers':[{'uri':'model.bin','byteLength':%zu}],"
                  "'bufferViews':[%s],'accessors':[%s],%s}",
                  model->binary.size, buffer_text(&model->views), buffer_text(&model->accessors),
                  members);
    for (size_t i = 0; i < model->text.size; i++) {
        model->text.data[i] = model->text.data[i] == '\'' ? '"' : model->text.data[i];
    }
    ck_assert_msg(
        gltf_open(&model->gltf, model->text.data, model->text.size, resolve, model, &model->error),
        "%s", model->error.message);
    return &model->gltf;
}

void test_model_free(TestModel *model) {
    gltf_close(&model->gltf);
    buffer_free(&model->binary);
    buffer_free(&model->views);
    buffer_free(&model->accessors);
    buffer_free(&model->text);
}
