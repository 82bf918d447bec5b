#include "server/os/logger.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/rate.h"
#include "base/text.h"
#include "platform/clock.h"
#include "protocol/address.h"
#include "server/host/access/network.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>

#define SD_JOURNAL_SUPPRESS_LOCATION
#include <pthread.h>
#include <systemd/sd-journal.h>

enum {
    JOURNAL_FIELDS_MAX = 6,
    CLIENT_BUCKETS = 4096
};

struct Logger {
    LoggerDef def;
    bool to_journal;
    LogLevel level;
    Buffer record;
    size_t queue_size_max;
    Rate client_lines[CLIENT_BUCKETS]; // clients share these by a hash, which keeps the size fixed
    Rate all_client_lines;
    uint64_t flooding_count; // lines left out since the last report
    uint64_t unread_count;
    Rate omission_reports;

    pthread_t thread;
    uv_mutex_t mutex; // guards the rest
    uv_cond_t changed;
    Buffer queue; // records, each with its zero byte
    bool closing;
    bool drained;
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

// --- On the logger's thread. ---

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

static void *write_queue(void *argument) {
    Logger *logger = argument;
    uv_mutex_lock(&logger->mutex);
    while (logger->queue.size > 0 || !logger->closing) {
        if (logger->queue.size == 0) {
            uv_cond_wait(&logger->changed, &logger->mutex);
            continue;
        }
        Buffer records = logger->queue;
        logger->queue = (Buffer){0};
        uv_mutex_unlock(&logger->mutex);
        for (size_t at = 0, size; at < records.size; at += size + 1) {
            size = strlen((const char *)records.data + at);
            logger->def.write((const char *)records.data + at, size);
        }
        buffer_free(&records);
        uv_mutex_lock(&logger->mutex);
    }
    logger->drained = true;
    uv_cond_signal(&logger->changed);
    uv_mutex_unlock(&logger->mutex);
    return NULL;
}

// --- On the caller's thread. ---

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

// Returns false if the queue is full.
static bool push(Logger *logger, LogLevel level, const LogFields *fields, const char *line) {
    buffer_clear(&logger->record);
    if (logger->to_journal) {
        format_entry(&logger->record, level, fields, line);
    } else {
        format_line(&logger->record, level, line);
    }
    size_t size = logger->record.size + 1;
    uv_mutex_lock(&logger->mutex);
    bool fits = logger->queue.size + size <= logger->queue_size_max;
    if (fits) {
        buffer_append(&logger->queue, logger->record.data, size);
        uv_cond_signal(&logger->changed);
    }
    uv_mutex_unlock(&logger->mutex);
    return fits;
}

// FNV-1a.
static uint32_t mix(uint32_t hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)data)[i]) * 16777619U;
    }
    return hash;
}

// One client is one address, whatever keys and ports it uses. On loopback, where all the bots of
// a load test share an address, it is one player.
static size_t bucket_of(const LogFields *fields) {
    uint32_t hash = mix(2166136261U, fields->event, fields->event ? strlen(fields->event) : 0);
    Address address;
    if (fields->address && address_parse(fields->address, &address) &&
        !address_is_loopback(address)) {
        uint64_t key = network_bucket_key(address);
        hash = mix(hash, &key, sizeof key);
    } else {
        hash = mix(hash, &fields->player_id, sizeof fields->player_id);
    }
    return hash % CLIENT_BUCKETS;
}

static bool is_within_rate(Logger *logger, const LogFields *fields) {
    if (fields->player_id == 0 && !fields->address) {
        return true;
    }
    uint64_t now_us = logger->def.now_us();
    RateLimit each = {LOG_CLIENT_INTERVAL_S * US_PER_S, LOG_CLIENT_BURST};
    RateLimit all = {US_PER_S / LOG_CLIENTS_PER_S, LOG_CLIENTS_BURST};
    return rate_allow(&logger->client_lines[bucket_of(fields)], each, now_us) &&
           rate_allow(&logger->all_client_lines, all, now_us);
}

static void take_line(void *context, LogLevel level, const LogFields *fields, const char *line) {
    Logger *logger = context;
    if (level > logger->level) {
        return;
    }
    if (!is_within_rate(logger, fields)) {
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
        rate_allow(&logger->omission_reports, limit, logger->def.now_us())) {
        report_omissions(logger);
    }
}

Logger *logger_open(LoggerDef def) {
    Logger *logger = memory_alloc(1, sizeof *logger);
    logger->to_journal = !def.write && error_output_is_journal();
    logger->def.write = def.write ? def.write : logger->to_journal ? write_entry : write_line;
    logger->def.now_us = def.now_us ? def.now_us : clock_monotonic_us;
    logger->level = LOG_LEVEL_INFO;
    logger->queue_size_max = LOG_QUEUE_SIZE;
    memory_require(uv_mutex_init(&logger->mutex) == 0 && uv_cond_init(&logger->changed) == 0 &&
                   pthread_create(&logger->thread, NULL, write_queue, logger) == 0);
    return logger;
}

void logger_close(Logger *logger) {
    if (has_omissions(logger)) {
        logger->queue_size_max = SIZE_MAX; // there is no later chance to say so
        report_omissions(logger);
    }
    buffer_free(&logger->record);
    uv_mutex_lock(&logger->mutex);
    logger->closing = true;
    uv_cond_signal(&logger->changed);
    for (int status = 0; !logger->drained && status == 0;) {
        status = uv_cond_timedwait(&logger->changed, &logger->mutex, LOG_DRAIN_S * US_PER_S * 1000);
    }
    bool drained = logger->drained;
    uv_mutex_unlock(&logger->mutex);
    if (!drained) {
        pthread_detach(logger->thread); // it keeps the logger until the process ends
        return;
    }
    pthread_join(logger->thread, NULL);
    uv_cond_destroy(&logger->changed);
    uv_mutex_destroy(&logger->mutex);
    free(logger);
}

Log logger_log(Logger *logger) {
    return (Log){take_line, logger};
}

void logger_set_level(Logger *logger, LogLevel level) {
    logger->level = level;
}
