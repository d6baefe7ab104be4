# Whole programs for `inspect`. A line with "simulator only:" keeps one off the GPU.
function(gpumem_add_program_tests name source on_gpu)
  file(STRINGS "${PROJECT_SOURCE_DIR}/${source}" sim_only REGEX "simulator only:")
  gpumem_add_judge_test(sim.${name} program backend=sim "file=${source}" ${ARGN})
  if(on_gpu AND NOT sim_only)
    gpumem_add_judge_test(gpu.${name} program backend=gpu "file=${source}" ${ARGN})
  endif()
endfunction()

# A script of this folder that uses cli/testing.sh to test the program `runner`. The remaining arguments
# follow those that testing.sh takes.
function(gpumem_add_script_test name runner script)
  add_test(NAME ${name}
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh"
      $<TARGET_FILE:${runner}> $<TARGET_FILE:gpumem-json-at>
      "${CMAKE_COMMAND}" "${CMAKE_CXX_COMPILER}" ${ARGN})
  string(REGEX MATCH "^[a-z]+" label "${name}")
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT
    "GPUMEM_TALLY=${GPUMEM_RESULTS_DIR}/${name};GPUMEM_GPU_REQUIRED=$<BOOL:${GPUMEM_REQUIRE_GPU}>")
endfunction()

function(gpumem_find_programs out pattern)
  file(GLOB sources RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS "${pattern}")
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

# Each takes four runs on a card, and together they take as long as all the lessons.
option(GPUMEM_FAULTS_ON_GPU "Also run the faulty programs, their twins and Thrust's on the GPU" OFF)
gpumem_find_programs(sources "${CMAKE_CURRENT_SOURCE_DIR}/faults/*.cu")
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  gpumem_add_program_tests(fault.${name} "${source}" ${GPUMEM_FAULTS_ON_GPU} expect=finding)
  gpumem_add_program_tests(twin.${name} "${source}" ${GPUMEM_FAULTS_ON_GPU} expect=twin)
endforeach()

gpumem_find_programs(sources "${CMAKE_CURRENT_SOURCE_DIR}/programs/*/*.cu")
foreach(source IN LISTS sources)
  string(REGEX REPLACE "^.*/([^/]+)/([^/]+)\\.cu$" "\\1.\\2" name "${source}")
  set(on_gpu ON)
  if(name MATCHES "^device.thrust_")  # nvcc -G takes up to a minute for each.
    set(on_gpu ${GPUMEM_FAULTS_ON_GPU})
  endif()
  gpumem_add_program_tests(${name} "${source}" ${on_gpu} expect=pass)
endforeach()

gpumem_find_programs(sources "${CMAKE_CURRENT_SOURCE_DIR}/conformance/*.cu")
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  foreach(backend IN ITEMS sim gpu)
    gpumem_add_judge_test(${backend}.conformance.${name} conformance backend=${backend} "file=${source}")
  endforeach()
endforeach()

if(GTest_FOUND)
  include(GoogleTest)
  add_subdirectory(unit)
endif()
if(TARGET gpumem-learn)
  add_subdirectory(cli)
endif()

# Every other suite looks for what it needs by itself.
file(GLOB suites RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/.*" "")
list(REMOVE_ITEM suites unit learner cli)
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()
