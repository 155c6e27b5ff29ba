"""The prompt format, the LSTM, and one way to step through any of the models."""
