"""Quantities, properties and units, and what a header means."""
