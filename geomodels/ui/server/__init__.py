"""What lives as long as the server, and who may reach it."""
