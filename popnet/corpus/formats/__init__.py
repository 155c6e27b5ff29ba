"""One reader a file format. Each turns a file into records, and cleans nothing."""
