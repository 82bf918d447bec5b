// The part of libopus's interface that libgathervoice uses, on the codec of src/voice/opus.ts. That
// is large, so it is loaded only with the voice.
#include "javascript/wasm/js.h"

#include <opus/opus.h>
#include <stdarg.h>

// A codec is mono, at 48 kHz. To C it is a pointer, and to JavaScript a number.
void *JS_IMPORT(codec_create)(bool encodes);
void JS_IMPORT(codec_reset)(void *codec);
void JS_IMPORT(codec_set)(void *encoder, int request, int32_t value);

// Each gives the size of what it wrote, or a negative number.
int JS_IMPORT(codec_encode)(void *encoder, const float *pcm, int count, uint8_t *out, int room);
int JS_IMPORT(codec_decode)(void *decoder, const uint8_t *packet, int size, float *pcm, int count);

OpusEncoder *opus_encoder_create(opus_int32 Fs, int channels, int application, int *error) {
    (void)Fs, (void)channels, (void)application, (void)error;
    return codec_create(true);
}

OpusDecoder *opus_decoder_create(opus_int32 Fs, int channels, int *error) {
    (void)Fs, (void)channels, (void)error;
    return codec_create(false);
}

// JavaScript frees them all, with the voice.
void opus_encoder_destroy(OpusEncoder *st) {
    (void)st;
}

void opus_decoder_destroy(OpusDecoder *st) {
    (void)st;
}

int opus_encoder_ctl(OpusEncoder *st, int request, ...) {
    if (request == OPUS_RESET_STATE) {
        codec_reset(st);
        return OPUS_OK;
    }
    va_list values;
    va_start(values, request);
    codec_set(st, request, va_arg(values, opus_int32));
    va_end(values);
    return OPUS_OK;
}

int opus_decoder_ctl(OpusDecoder *st, int request, ...) {
    if (request != OPUS_RESET_STATE) {
        return OPUS_UNIMPLEMENTED;
    }
    codec_reset(st);
    return OPUS_OK;
}

opus_int32 opus_encode_float(OpusEncoder *st, const float *pcm, int frame_size, unsigned char *data,
                             opus_int32 max_data_bytes) {
    return codec_encode(st, pcm, frame_size, data, max_data_bytes);
}

int opus_decode_float(OpusDecoder *st, const unsigned char *data, opus_int32 len, float *pcm,
                      int frame_size, int decode_fec) {
    (void)decode_fec;
    return codec_decode(st, data, len, pcm, frame_size);
}
