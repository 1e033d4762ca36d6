"""The mixes that may be proposed, and the search among them."""
