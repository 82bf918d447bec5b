#include "libgatherrig/skeleton/sheet.h"

#include "base/text.h"

#include <string.h>

#define TITLE_LINES_MAX 8

// The next line that is neither blank nor a comment, or NULL.
static char *next_line(Sheet *sheet) {
    while (*sheet->rest) {
        char *line = sheet->rest;
        sheet->rest += strcspn(line, "\n");
        if (*sheet->rest) {
            *sheet->rest++ = '\0';
        }
        sheet->line++;
        if (line[strspn(line, " \t,;")] != '\0' && strncmp(line, "# ", 2) != 0) {
            return line;
        }
    }
    return NULL;
}

// Cuts the next cell off a line, without its quotes and padding. Past the last, `*line` is NULL.
static char *next_cell(Sheet *sheet, char **line) {
    char *from = *line + strspn(*line, " ");
    char *cell = from;
    char *to = cell;
    bool quoted = *from == '"';
    for (from += quoted; *from && (quoted || *from != sheet->separator); from++) {
        if (quoted && *from == '"' && *++from != '"') {
            quoted = false;
            from--;
        } else {
            *to++ = *from;
        }
    }
    sheet->open_quote = quoted;
    *line = *from ? from + 1 : NULL;
    while (to > cell && to[-1] == ' ') {
        to--;
    }
    *to = '\0';
    return cell;
}

static void read_header(Sheet *sheet, char *line, const char *first, const char *second) {
    sheet->separator = strchr(line, '\t') ? '\t' : line[strcspn(line, ",;")];
    for (int column = 0; line; column++) {
        const char *cell = next_cell(sheet, &line);
        sheet->columns[0] = text_equal_nocase(cell, first) ? column : sheet->columns[0];
        sheet->columns[1] = text_equal_nocase(cell, second) ? column : sheet->columns[1];
    }
}

bool sheet_open(Sheet *sheet, char *text, const char *first, const char *second) {
    *sheet = (Sheet){.rest = text, .columns = {-1, -1}};
    for (int i = 0; i <= TITLE_LINES_MAX && sheet->columns[0] < 0 && sheet->columns[1] < 0; i++) {
        char *line = next_line(sheet);
        if (line) {
            read_header(sheet, line, first, second);
        }
    }
    return sheet->columns[0] >= 0 && sheet->columns[1] >= 0;
}

bool sheet_next(Sheet *sheet, const char *cells[2]) {
    char *line = next_line(sheet);
    if (!line) {
        return false;
    }
    cells[0] = cells[1] = "";
    for (int column = 0; line; column++) {
        const char *cell = next_cell(sheet, &line);
        cells[0] = column == sheet->columns[0] ? cell : cells[0];
        cells[1] = column == sheet->columns[1] ? cell : cells[1];
    }
    return true;
}
