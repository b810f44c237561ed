"""The command line: parsing and printing only. Its modules import their work late, so that --help is instant."""
