# The runtime itself is left to whoever links this: the program takes the library, and tests of the insides the archive.
polymote_add_layer(client PUBLIC polymote_common)
