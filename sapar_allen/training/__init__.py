"""Trainer callbacks, and the commands that make a new archive from an old one."""
