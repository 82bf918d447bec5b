#include "tests/compatibility/releases.h"

#include "base/text.h"
#include "tests/support/suite.h"

#include <glob.h>

void releases_visit(const char *file, void (*check)(const char *path)) {
    char pattern[128];
    text_format(pattern, sizeof pattern, "tests/compatibility/releases/*/%s", file);
    glob_t found;
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        check(found.gl_pathv[i]);
    }
    globfree(&found);
}
