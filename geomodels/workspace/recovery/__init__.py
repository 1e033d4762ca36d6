"""What is done about a damaged workspace: a rolling backup, a rescue, and a report of losses."""
