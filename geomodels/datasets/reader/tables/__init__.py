"""Stage 2: cells to tables."""
