"""From files and services to clean, de-duplicated, split songs."""
