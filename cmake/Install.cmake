# What `cmake --install` adds to the plugins and effects, which install themselves. The layout is fixed, since the
# program and the library find their parts relative to their own files.

include(CMakePackageConfigHelpers)

install(TARGETS ${POLYMOTE_EXPORTS} EXPORT PolymoteTargets RUNTIME DESTINATION bin LIBRARY DESTINATION lib
  ARCHIVE DESTINATION lib)
install(DIRECTORY host/include/ DESTINATION include)

write_basic_package_version_file(PolymoteConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT PolymoteTargets NAMESPACE Polymote:: DESTINATION lib/cmake/Polymote)
install(FILES cmake/PolymoteConfig.cmake cmake/PolymoteFunctions.cmake ${PROJECT_BINARY_DIR}/PolymoteConfigVersion.cmake
  DESTINATION lib/cmake/Polymote)

# The pages link to one another and to the examples and headers, so these keep their places.
install(FILES README.md CHANGELOG.md DESTINATION share/doc/polymote)
install(DIRECTORY docs examples DESTINATION share/doc/polymote
  PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN .* EXCLUDE PATTERN *.so EXCLUDE)
install(DIRECTORY host/include DESTINATION share/doc/polymote/host)
install(DIRECTORY plugins/lua/conformance DESTINATION share/doc/polymote/plugins/lua)
install(DIRECTORY scripts/fountain DESTINATION share/doc/polymote/scripts)

# All that an installation needs, without the tests. The plugins and effects come with the program or the library.
add_custom_target(polymote_installable)
add_dependencies(polymote_installable ${POLYMOTE_EXPORTS})
