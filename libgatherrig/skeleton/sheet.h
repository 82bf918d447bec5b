// Reads two named columns of a table, as a spreadsheet or a person would save it: with tabs, commas
// or semicolons, with quotes or padding, and with other columns in any order.
#pragma once

#include <stdbool.h>

typedef struct {
    char *rest;
    int line; // the number of the one last read
    char separator;
    int columns[2];  // or -1
    bool open_quote; // the line last read ends inside quotes
} Sheet;

// Reads the header, below any title, and returns whether it has both columns. The sheet cuts `text`
// up.
bool sheet_open(Sheet *sheet, char *text, const char *first, const char *second);

// Reads the next row, or returns false at the end. A missing cell is empty.
bool sheet_next(Sheet *sheet, const char *cells[2]);
