// Reads two named columns of a table, as a spreadsheet or a person would save it: with tabs, commas
// or semicolons, with quotes or padding, and with other columns in any order.
#pragma once

#include "libgatherrig/skeleton/skeleton.h"

typedef struct {
    char *rest;
    int line; // the number of the one last read
    char separator;
    int columns[2];  // or -1
    bool open_quote; // the line last read ends inside quotes
} TableReader;

// Reads the header, below any title, and returns whether it has both columns. The reader cuts
// `text` up.
bool table_open(TableReader *table, char *text, const char *first, const char *second);

// Reads the next row, or returns false at the end. A missing cell is empty.
bool table_next(TableReader *table, const char *cells[2]);

// Fills in an empty skeleton from the columns `bone` and `parent`. It cuts `text` up.
bool table_read_skeleton(char *text, GatherRigSkeleton *skeleton, GatherRigError *error);
