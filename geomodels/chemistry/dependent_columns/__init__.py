"""Columns that follow from others: sums, ratios, shares and blends."""
