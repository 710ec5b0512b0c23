polymote_add_layer(loader PUBLIC polymote_base polymote_sdk PRIVATE ${CMAKE_DL_LIBS})
