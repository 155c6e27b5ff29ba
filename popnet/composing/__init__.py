"""Songs written a line at a time, to a plan of their form, hook, rhyme and metre."""
