"""Words, their sounds, and runs of them."""
