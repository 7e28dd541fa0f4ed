"""What a saved model holds, the checks on it, and the named models."""
