"""The pieces of the Papers page."""
