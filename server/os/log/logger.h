// The server's log: dated lines on standard error, or entries with fields where that is systemd's
// journal. It never blocks, and is for one thread.
#pragma once

#include "base/log.h"

typedef struct Logger Logger;

// It starts at LOG_LEVEL_INFO.
Logger *logger_open(void);
void logger_close(Logger *logger);

Log logger_log(Logger *logger);
void logger_set_level(Logger *logger, LogLevel level);

// Says how many lines were left out, if that is due. Call it now and then.
void logger_report_omissions(Logger *logger);
