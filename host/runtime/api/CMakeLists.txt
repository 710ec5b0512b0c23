polymote_add_layer(api PUBLIC polymote_runtime)
