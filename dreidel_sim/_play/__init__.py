"""The page that playtesters play on. A game joins it with a method `play_box(strategies)`, which returns a `Box`."""
