#include "server/os/log/logger.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"
#include "platform/clock.h"
#include "protocol/address.h"
#include "server/os/limits.h"
#include "server/os/log/flood.h"
#include "server/os/log/output.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define SD_JOURNAL_SUPPRESS_LOCATION
#include <systemd/sd-journal.h>

#define JOURNAL_FIELDS_MAX 6

struct Logger {
    Output *output;
    bool to_journal;
    LogLevel level;
    Flood flood;
    Buffer record;
    uint64_t flooding_count; // lines left out since the last report
    uint64_t unread_count;
    Rate omission_reports;
};

static const struct {
    const char *label;
    int priority;
} LEVELS[] = {
    [LOG_LEVEL_ERROR] = {"error", LOG_ERR},
    [LOG_LEVEL_WARNING] = {"warning", LOG_WARNING},
    [LOG_LEVEL_INFO] = {"info", LOG_INFO},
    [LOG_LEVEL_DEBUG] = {"debug", LOG_DEBUG},
};

static void write_line(const char *line, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(STDERR_FILENO, line + done, size - done);
        if (written < 0 && errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        } else if (written < 0 && errno != EINTR) {
            return;
        }
        done += (size_t)MAX_OF(written, 0);
    }
}

// The record has a field on each line.
static void write_entry(const char *record, size_t size) {
    struct iovec fields[JOURNAL_FIELDS_MAX];
    int count = 0;
    for (size_t at = 0; at < size && count < JOURNAL_FIELDS_MAX; count++) {
        fields[count] = (struct iovec){(void *)(record + at), strcspn(record + at, "\n")};
        at += fields[count].iov_len + 1;
    }
    sd_journal_sendv(fields, count);
}

// A child of a service inherits the variable, and may have had its output redirected since.
static bool error_output_is_journal(void) {
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat status;
    if (!stream || fstat(STDERR_FILENO, &status) != 0) {
        return false;
    }
    char ours[48];
    text_format(ours, sizeof ours, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return strcmp(stream, ours) == 0;
}

static void format_entry(Buffer *out, LogLevel level, const LogFields *fields, const char *line) {
    buffer_printf(out, "MESSAGE=%s\nPRIORITY=%d\nSYSLOG_IDENTIFIER=gatherd\n", line,
                  LEVELS[level].priority);
    if (fields->event) {
        buffer_printf(out, "GATHERD_EVENT=%s\n", fields->event);
    }
    if (fields->player_id != 0) {
        buffer_printf(out, "GATHERD_PLAYER_ID=%" PRIu32 "\n", fields->player_id);
    }
    Address address;
    if (fields->address && address_parse(fields->address, &address)) {
        address.port = 0;
        buffer_printf(out, "GATHERD_ADDRESS=%s\n", address_text(address).text);
    }
}

static void format_line(Buffer *out, LogLevel level, const char *line) {
    struct tm parts;
    char date[32];
    strftime(date, sizeof date, "%F %T", localtime_r(&(time_t){(time_t)clock_unix_s()}, &parts));
    buffer_printf(out, "%s %s: %s\n", date, LEVELS[level].label, line);
}

static bool push(Logger *logger, LogLevel level, const LogFields *fields, const char *line) {
    buffer_clear(&logger->record);
    if (logger->to_journal) {
        format_entry(&logger->record, level, fields, line);
    } else {
        format_line(&logger->record, level, line);
    }
    return output_push(logger->output, buffer_text(&logger->record));
}

static void take_line(void *context, LogLevel level, const LogFields *fields, const char *line) {
    Logger *logger = context;
    if (level > logger->level) {
        return;
    }
    if (!flood_allows(&logger->flood, fields, clock_monotonic_us())) {
        logger->flooding_count++;
    } else if (!push(logger, level, fields, line)) {
        logger->unread_count++;
    }
}

static void report_omissions(Logger *logger) {
    char line[160];
    text_format(line, sizeof line,
                "lines left out of this log: %" PRIu64 " that clients repeated, and %" PRIu64
                " while nobody read it",
                logger->flooding_count, logger->unread_count);
    if (push(logger, LOG_LEVEL_WARNING, &(LogFields){.event = "linesLeftOut"}, line)) {
        logger->flooding_count = 0;
        logger->unread_count = 0;
    }
}

static bool has_omissions(const Logger *logger) {
    return logger->flooding_count + logger->unread_count > 0 && logger->level >= LOG_LEVEL_WARNING;
}

void logger_report_omissions(Logger *logger) {
    RateLimit limit = {LOG_OMISSIONS_INTERVAL_S * US_PER_S, 1};
    if (has_omissions(logger) &&
        rate_allow(&logger->omission_reports, limit, clock_monotonic_us())) {
        report_omissions(logger);
    }
}

Logger *logger_open(void) {
    Logger *logger = memory_alloc(1, sizeof *logger);
    logger->to_journal = error_output_is_journal();
    logger->output = output_open(logger->to_journal ? write_entry : write_line);
    logger->level = LOG_LEVEL_INFO;
    return logger;
}

void logger_close(Logger *logger) {
    if (has_omissions(logger)) {
        report_omissions(logger);
    }
    output_close(logger->output);
    buffer_free(&logger->record);
    free(logger);
}

Log logger_log(Logger *logger) {
    return (Log){take_line, logger};
}

void logger_set_level(Logger *logger, LogLevel level) {
    logger->level = level;
}
