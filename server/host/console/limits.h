// The limits of the console and of chat.
#pragma once

enum {
    CONSOLE_LINE_LENGTH_MAX = 8192,
    CONSOLE_CALLS_MAX = 256, // that wait for their answers
    // A change whose commit keeps failing is reported after this long. It is still retried.
    CONSOLE_PATIENCE_S = 30,
    CONSOLE_NAME_WORDS_MAX = 32,
    CONSOLE_COUNTDOWN_S_MAX = 86400,

    CONSOLE_ROWS_DEFAULT = 50, // of /History and /Audit
    CONSOLE_ROWS_MAX = 10000,
    CONSOLE_ROWS_PER_SLICE = 200,
    CONSOLE_EXPORT_ROWS_MAX = 100000,
    CONSOLE_COMPLETIONS_MAX = 1000,
    AUDIT_COMMAND_LENGTH_MAX = 767,

    CHAT_BURST = 10,
    CHAT_INTERVAL_MS = 1000,
    CHAT_ANSWER_LINES_MAX = 100 // of a command typed in chat
};
