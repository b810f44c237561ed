"""What no game knows about: options, random streams, the block runner, statistics and results."""
