#include "avatar/lib/skeleton/table.h"

#include "base/text.h"

#include <string.h>

// The next line that is neither blank nor a comment, or NULL.
static char *next_line(Table *table) {
    while (*table->rest) {
        char *line = table->rest;
        table->rest += strcspn(line, "\n");
        if (*table->rest) {
            *table->rest++ = '\0';
        }
        table->line++;
        if (line[strspn(line, " \t,;")] != '\0' && strncmp(line, "# ", 2) != 0) {
            return line;
        }
    }
    return NULL;
}

// Cuts the next cell off a line, without its quotes and padding. Past the last, `*line` is NULL.
static char *next_cell(char **line, char separator) {
    char *from = *line + strspn(*line, " ");
    char *cell = from;
    char *to = cell;
    bool quoted = *from == '"';
    for (from += quoted; *from && (quoted || *from != separator); from++) {
        if (quoted && *from == '"' && *++from != '"') {
            quoted = false;
            from--;
        } else {
            *to++ = *from;
        }
    }
    *line = *from ? from + 1 : NULL;
    while (to > cell && to[-1] == ' ') {
        to--;
    }
    *to = '\0';
    return cell;
}

bool table_open(Table *table, char *text, const char *first, const char *second) {
    *table = (Table){.rest = text, .columns = {-1, -1}};
    char *line = next_line(table);
    if (line) {
        table->separator = strchr(line, '\t') ? '\t' : line[strcspn(line, ",;")];
    }
    for (int column = 0; line; column++) {
        const char *cell = next_cell(&line, table->separator);
        table->columns[0] = text_equal_nocase(cell, first) ? column : table->columns[0];
        table->columns[1] = text_equal_nocase(cell, second) ? column : table->columns[1];
    }
    return table->columns[0] >= 0 && table->columns[1] >= 0;
}

bool table_next(Table *table, const char *cells[2]) {
    char *line = next_line(table);
    if (!line) {
        return false;
    }
    cells[0] = cells[1] = "";
    for (int column = 0; line; column++) {
        const char *cell = next_cell(&line, table->separator);
        cells[0] = column == table->columns[0] ? cell : cells[0];
        cells[1] = column == table->columns[1] ? cell : cells[1];
    }
    return true;
}
