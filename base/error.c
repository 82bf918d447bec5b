#include "base/error.h"

#include "base/text.h"

bool error_set(Error *error, const char *format, ...) {
    if (error) {
        Error formatted;
        va_list arguments;
        va_start(arguments, format);
        text_vformat(formatted.message, sizeof formatted.message, format, arguments);
        va_end(arguments);
        *error = formatted;
    }
    return false;
}
