"""Stage 1: bytes to cells."""
