// JavaScript's values, as C sees them. src/module.ts has these functions.
//
// A value is a handle, and it and any text made from it last until the call from JavaScript
// returns.
#pragma once

#include "base/common.h"

typedef uint32_t JsValue;

enum {
    JS_NULL = 0 // also what undefined is read as
};

#ifdef __wasm__
#define JS_IMPORT(name) __attribute__((import_module("env"), import_name(#name))) name
#define JS_EXPORT(name) __attribute__((export_name(#name))) name
#else // for the linter
#define JS_IMPORT(name) name
#define JS_EXPORT(name) name
#endif

JsValue JS_IMPORT(js_bool)(bool value);
JsValue JS_IMPORT(js_number)(double value);
JsValue JS_IMPORT(js_text)(const char *text);
JsValue JS_IMPORT(js_parse)(const char *json);
JsValue JS_IMPORT(js_hex)(const uint8_t *bytes, size_t size);
JsValue JS_IMPORT(js_object)(void);
JsValue JS_IMPORT(js_array)(void);
void JS_IMPORT(js_set)(JsValue object, const char *name, JsValue value);
void JS_IMPORT(js_push)(JsValue array, JsValue value);

JsValue JS_IMPORT(js_member)(JsValue object, const char *name);
JsValue JS_IMPORT(js_element)(JsValue array, uint32_t index);

// A value of another type gives -1, -1, NaN and NULL.
int32_t JS_IMPORT(js_length)(JsValue array);
int32_t JS_IMPORT(js_to_bool)(JsValue value);
double JS_IMPORT(js_to_number)(JsValue value);
const char *JS_IMPORT(js_to_text)(JsValue value);

const char *JS_IMPORT(js_to_json)(JsValue value);
