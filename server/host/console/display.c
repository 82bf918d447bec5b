#include "server/host/console/display.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>
#include <utf8proc.h>

Phrase position_text(Position position) {
    double metres[3];
    position_to_metres(position, metres);
    Phrase out;
    text_format(out.text, sizeof out.text, "%.10g %.10g %.10g", metres[0], metres[1], metres[2]);
    return out;
}

Phrase refusals_text(const RelayCounters *counters) {
    Phrase out = {0};
    for (PoseRefusal refusal = 0; refusal < POSE_REFUSAL_COUNT; refusal++) {
        size_t length = strlen(out.text);
        text_format(out.text + length, sizeof out.text - length, "%s%s %" PRIu64,
                    length > 0 ? ", " : "", relay_refusal_word(refusal),
                    counters->refusals[refusal]);
    }
    return out;
}

Phrase padded_text(const char *text, int columns) {
    for (size_t at = 0, size = strlen(text); at < size;) {
        uint32_t character;
        size_t length = text_next(text + at, size - at, &character);
        at += MAX_OF(length, 1);
        columns -= utf8proc_charwidth((utf8proc_int32_t)character);
    }
    Phrase out;
    text_format(out.text, sizeof out.text, "%s%*s", text, MAX_OF(columns, 0), "");
    return out;
}
