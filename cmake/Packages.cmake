# The .deb and the tarball. `./dev package` runs CPack, and gives it the maintainer's name.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME polymote)
set(CPACK_PACKAGE_FILE_NAME polymote-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "particle-effect host for games, scripted in Lua, AngelScript or Python")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"Polymote compiles particle scripts to SIMD machine code that gives the same
bits in every language. This package has the viewer and command line, the
language plugins, the bundled effects, and the libraries, headers and CMake
package for games and for new languages.")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# shlibs gives a game's own package its dependency on this one. CPack could write it, but warns of every plugin.
get_target_property(soversion polymote_library SOVERSION)
set(provider "${soversion} polymote (>= ${PROJECT_VERSION})")
file(CONFIGURE OUTPUT debian/shlibs CONTENT "libpolymote ${provider}\nlibpolymote_renderer ${provider}\n")
file(CONFIGURE OUTPUT debian/triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/debian/shlibs ${PROJECT_BINARY_DIR}/debian/triggers)

# dpkg-shlibdeps finds what is linked. The rest is opened while the program runs: OpenGL and EGL by epoxy and GLFW, a
# driver by those, Lua, and the viewer's font. Python finds its standard library from its own program's path.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(opened libegl1 libgl1 libopengl0 libgl1-mesa-dri fonts-dejavu-core)
# GLFW takes cursors, raw mouse motion and monitors from these if they are there.
set(wanted libxcursor1 libxi6 libxinerama1 libxrandr2 ffmpeg)
if(TARGET polymote_plugin_lua)
  list(APPEND opened liblua5.4-0)
endif()
if(TARGET polymote_plugin_python)
  list(APPEND opened python3)
  list(APPEND wanted python3-numpy)
endif()
list(JOIN opened ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
list(JOIN wanted ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.25), g++")

include(CPack)
