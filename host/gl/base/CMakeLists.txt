polymote_add_layer(gl_base PUBLIC polymote_common PkgConfig::epoxy)
polymote_embed_glsl(polymote_gl_base gl shaders)
