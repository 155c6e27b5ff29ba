"""Describe the demo, and publish it with its models and datasets."""
