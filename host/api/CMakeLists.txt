# The layer holds all but the exported class, so that the renderer's library can use it too.
polymote_add_layer(api PUBLIC polymote_scene PRIVATE ${CMAKE_DL_LIBS})
get_target_property(sources polymote_api SOURCES)
list(FILTER sources EXCLUDE REGEX "/host\\.cpp$")
set_property(TARGET polymote_api PROPERTY SOURCES ${sources})

add_library(polymote_library SHARED host.cpp)
target_link_libraries(polymote_library PUBLIC polymote_sdk PRIVATE polymote_api)
