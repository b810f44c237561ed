"""Testing dice, spinners and dreidels, from a tally or from the draws in a log."""
