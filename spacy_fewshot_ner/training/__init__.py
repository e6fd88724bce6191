"""Meta-training from a config file."""
