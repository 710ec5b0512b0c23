polymote_add_layer(conformance PUBLIC polymote_runtime polymote_platform PRIVATE ${CMAKE_DL_LIBS})
