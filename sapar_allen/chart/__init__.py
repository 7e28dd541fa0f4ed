"""Chart algorithms: functions on tensors, which need torch alone."""
