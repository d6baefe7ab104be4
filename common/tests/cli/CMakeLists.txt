add_executable(gpumem-json-at json_at.cpp)
target_link_libraries(gpumem-json-at PRIVATE nlohmann_json::nlohmann_json gpumem_warnings)
target_compile_options(gpumem-json-at PRIVATE -O0)

foreach(name packages build commands encodings progress watch authors course)
  gpumem_add_script_test(unit.cli.${name} gpumem-learn ${name})
endforeach()
# It is the longest, so it starts first.
set_tests_properties(unit.cli.course PROPERTIES COST 100)
