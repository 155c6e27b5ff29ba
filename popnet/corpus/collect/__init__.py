"""Fetch songs from Genius, and their genres from theAudioDB."""
