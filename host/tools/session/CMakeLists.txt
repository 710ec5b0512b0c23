polymote_add_layer(session COLD PUBLIC polymote_scene)
