"""What a saved model holds, and the checks on it."""
