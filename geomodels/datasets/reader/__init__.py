"""Reading a spreadsheet in three stages: files to cells, cells to tables, tables to values."""
