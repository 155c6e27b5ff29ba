"""One Accelerate loop for both architectures."""
