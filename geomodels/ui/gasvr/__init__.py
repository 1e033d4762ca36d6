"""The pieces of the GA-SVR page."""
