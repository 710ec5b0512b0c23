"""What Python does beyond arithmetic on numbers, written for the host's compiler. See ../prelude.py."""
