polymote_add_layer(conformance PUBLIC polymote_loader PRIVATE polymote_particles ${CMAKE_DL_LIBS})
