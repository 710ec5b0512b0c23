# The suite of `polymote bench`: its workloads, and beside them the hand-written versions as native effects.
set(place share/polymote/workloads)
set(POLYMOTE_WORKLOAD_DIR ${PROJECT_BINARY_DIR}/${place})

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} workloads/*.* workloads/battle/*.*)
polymote_add_copies(polymote_workloads ${PROJECT_BINARY_DIR}/share/polymote ${files})
add_dependencies(polymote polymote_workloads)
if(POLYMOTE_INSTALL)
  install(DIRECTORY workloads/ DESTINATION ${place})
endif()

if(POLYMOTE_TESTS)
  foreach(name colliders game_function meshes)
    add_executable(polymote_bench_${name} ${name}.cpp)
    target_link_libraries(polymote_bench_${name} PRIVATE Polymote::polymote)
    set_target_properties(polymote_bench_${name} PROPERTIES
      OUTPUT_NAME bench_${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  endforeach()
endif()

if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  return()
endif()

add_library(polymote_hand_written STATIC hand_written/bounce.cpp hand_written/swirl.cpp)
target_compile_options(polymote_hand_written PRIVATE -mavx2 -mfma)
target_link_libraries(polymote_hand_written PRIVATE PkgConfig::SLEEF)

foreach(workload bounce_exact bounce_fast swirl_exact swirl_fast)
  string(REPLACE _exact "" name ${workload})
  string(REPLACE _ . name ${name})
  set(target polymote_${workload})
  polymote_add_native_effect(${target} NAME ${name} FOLDER ${POLYMOTE_WORKLOAD_DIR} SOURCES hand_written/native_effect.cpp)
  target_compile_definitions(${target} PRIVATE POLYMOTE_WORKLOAD=${workload})
  target_link_libraries(${target} PRIVATE polymote_hand_written)
  add_dependencies(polymote_workloads ${target})
  if(POLYMOTE_INSTALL)
    install(TARGETS ${target} LIBRARY DESTINATION ${place})
  endif()
endforeach()

# Those of `./dev bench-peers` that are in C++.
if(POLYMOTE_TESTS)
  foreach(peer scalar vectorised floor)
    add_executable(polymote_peer_${peer} peers/${peer}.cpp)
    set_target_properties(polymote_peer_${peer} PROPERTIES
      OUTPUT_NAME peer_${peer} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  endforeach()
  # Numba, too, compiles for the processor at hand.
  target_compile_options(polymote_peer_vectorised PRIVATE -O3 -march=native -ffast-math -ffp-contract=fast)
  target_compile_options(polymote_peer_floor PRIVATE -O3 -march=native)
endif()

# The flock beside its hand-written version.
if(POLYMOTE_TESTS)
  add_executable(bench_flock flock/main.cpp flock/flock.cpp)
  set_source_files_properties(flock/flock.cpp PROPERTIES COMPILE_OPTIONS "-O3;-mavx2;-mfma;-mpopcnt")
  target_compile_definitions(bench_flock PRIVATE FLOCK_FILE="${POLYMOTE_EFFECT_DIR}/flock/flock.toml")
  target_link_libraries(bench_flock PRIVATE polymote_library)
  set_target_properties(bench_flock PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endif()
