"""Stage 3: tables to numbers."""
