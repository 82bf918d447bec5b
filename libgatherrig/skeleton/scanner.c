#include "libgatherrig/skeleton/scanner.h"

#include "base/text.h"
#include "libgatherrig/limits.h"

#include <math.h>
#include <string.h>

#define EXPONENT_MAX 400

static bool is_space(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\n';
}

size_t scanner_peek(Scanner *scanner) {
    for (; is_space(*scanner->at); scanner->at++) {
        scanner->line += *scanner->at == '\n';
    }
    const char *end = scanner->at;
    while (*end && !is_space(*end) && !strchr("{}:", *end)) {
        end++;
    }
    return end == scanner->at ? *end != '\0' : (size_t)(end - scanner->at);
}

bool scanner_accept(Scanner *scanner, const char *word) {
    size_t length = scanner_peek(scanner);
    if (length != strlen(word)) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        if (text_lower(scanner->at[i]) != text_lower(word[i])) {
            return false;
        }
    }
    scanner->at += length;
    const char *after = scanner->at + strspn(scanner->at, " \t");
    scanner->at = *after == ':' ? after + 1 : scanner->at;
    return true;
}

static double take_sign(const char **at) {
    double sign = **at == '-' ? -1 : 1;
    *at += **at == '-' || **at == '+';
    return sign;
}

// Appends digits to `value`, and returns how many.
static int take_digits(const char **at, double *value) {
    int count = 0;
    for (; **at >= '0' && **at <= '9' && count < EXPONENT_MAX; ++*at, count++) {
        *value = *value * 10 + (**at - '0');
    }
    return count;
}

bool scanner_number(Scanner *scanner, double *value) {
    size_t length = scanner_peek(scanner);
    const char *at = scanner->at;
    double sign = take_sign(&at);
    double digits = 0;
    int whole = take_digits(&at, &digits);
    at += *at == '.';
    int decimals = take_digits(&at, &digits);
    double exponent = 0;
    if (*at == 'e' || *at == 'E') {
        at++;
        double exponent_sign = take_sign(&at);
        if (take_digits(&at, &exponent) == 0) {
            return false;
        }
        exponent *= exponent_sign;
    }
    *value = sign * digits * pow(10, exponent - decimals);
    if (whole + decimals == 0 || at != scanner->at + length || !(fabs(*value) <= RIG_NUMBER_MAX)) {
        return false;
    }
    scanner->at = at;
    return true;
}
