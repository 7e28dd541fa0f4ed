"""The chart parser's losses, which need the chart on the device and with gradients."""
