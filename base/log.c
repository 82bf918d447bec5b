#include "base/log.h"

#include "base/text.h"

PRINTF_LIKE(4, 0)
static void emit(const Log *log, LogLevel level, const LogFields *fields, const char *format,
                 va_list arguments) {
    if (!log->write) {
        return;
    }
    char raw[LOG_LINE_SIZE];
    char line[LOG_LINE_SIZE];
    text_vformat(raw, sizeof raw, format, arguments);
    text_escape(line, sizeof line, raw);
    log->write(log->context, level, fields, line);
}

void log_event(const Log *log, LogLevel level, LogFields fields, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    emit(log, level, &fields, format, arguments);
    va_end(arguments);
}

void log_line(const Log *log, LogLevel level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    emit(log, level, &(LogFields){0}, format, arguments);
    va_end(arguments);
}
