#include "protocol/pose/types.h"

void pose_packed_serialize(Stream *stream, PackedPose *packed) {
    if (stream_is_reading(stream)) {
        *packed = (PackedPose){stream->input + stream->at, stream->size - stream->at};
        stream->at = stream->size;
    } else {
        stream_bytes(stream, (void *)packed->bytes, packed->size);
    }
}
