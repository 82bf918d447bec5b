#include "protocol/json.h"

#include "base/common.h"
#include "protocol/limits.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *at;
    bool too_deep;
} Scanner;

static bool take(Scanner *scanner, const char *word) {
    size_t length = strlen(word);
    bool found = strncmp(scanner->at, word, length) == 0;
    scanner->at += found ? length : 0;
    return found;
}

static bool take_one_of(Scanner *scanner, const char *letters) {
    bool found = *scanner->at && strchr(letters, *scanner->at);
    scanner->at += found;
    return found;
}

static bool take_digits(Scanner *scanner) {
    size_t count = strspn(scanner->at, "0123456789");
    scanner->at += count;
    return count > 0;
}

static void skip_space(Scanner *scanner) {
    scanner->at += strspn(scanner->at, " \t\r\n");
}

static bool take_number(Scanner *scanner) {
    const char *start = scanner->at;
    take(scanner, "-");
    bool valid = (take(scanner, "0") || take_digits(scanner)) &&
                 (!take(scanner, ".") || take_digits(scanner));
    if (valid && take_one_of(scanner, "eE")) {
        take_one_of(scanner, "+-");
        valid = take_digits(scanner);
    }
    return valid && scanner->at - start <= JSON_NUMBER_LENGTH_MAX;
}

// The UTF-16 unit of a \u escape, or 0.
static unsigned long take_unit(Scanner *scanner) {
    char digits[5] = "";
    bool valid = take(scanner, "\\u");
    for (int i = 0; valid && i < 4; i++) {
        digits[i] = *scanner->at;
        valid = take_one_of(scanner, "0123456789abcdefABCDEF");
    }
    return valid ? strtoul(digits, NULL, 16) : 0;
}

static bool take_escape(Scanner *scanner) {
    if (scanner->at[1] != 'u') {
        scanner->at++;
        return take_one_of(scanner, "\"\\/bfnrt");
    }
    unsigned long unit = take_unit(scanner);
    if ((unit & 0xfc00) == 0xd800) {
        return (take_unit(scanner) & 0xfc00) == 0xdc00;
    }
    return unit != 0 && (unit & 0xfc00) != 0xdc00;
}

static bool take_string(Scanner *scanner) {
    bool valid = take(scanner, "\"");
    while (valid && *scanner->at != '"') {
        valid = *scanner->at == '\\' ? take_escape(scanner) : (uint8_t)*scanner->at++ >= ' ';
    }
    return valid && take(scanner, "\"");
}

static bool take_name(Scanner *scanner) {
    skip_space(scanner);
    if (!take_string(scanner)) {
        return false;
    }
    skip_space(scanner);
    return take(scanner, ":");
}

static bool take_value(Scanner *scanner, int depth);

// What follows the opening bracket of an array or an object.
static bool take_members(Scanner *scanner, int depth, bool is_object) {
    const char *closing = is_object ? "}" : "]";
    if (depth > JSON_DEPTH_MAX) {
        scanner->too_deep = true;
        return false;
    }
    skip_space(scanner);
    if (take(scanner, closing)) {
        return true;
    }
    do {
        if ((is_object && !take_name(scanner)) || !take_value(scanner, depth)) {
            return false;
        }
    } while (take(scanner, ","));
    return take(scanner, closing);
}

static bool take_value(Scanner *scanner, int depth) {
    skip_space(scanner);
    char first = *scanner->at;
    bool valid;
    if (take_one_of(scanner, "[{")) {
        valid = take_members(scanner, depth + 1, first == '{');
    } else if (first == '"') {
        valid = take_string(scanner);
    } else {
        valid = take(scanner, "true") || take(scanner, "false") || take(scanner, "null") ||
                take_number(scanner);
    }
    if (valid) {
        skip_space(scanner);
    }
    return valid;
}

JsonVerdict json_check(const char *text) {
    Scanner scanner = {.at = text};
    if (take_value(&scanner, 0) && *scanner.at == '\0') {
        return JSON_VALID;
    }
    return scanner.too_deep ? JSON_TOO_DEEP : JSON_INVALID;
}
