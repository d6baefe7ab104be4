if(NOT TARGET gpumem-teach)
  return()
endif()
foreach(name IN ITEMS contents student)
  gpumem_add_script_test(unit.handout.${name} gpumem-teach ${name})
endforeach()
# It builds the tools again, so it starts early.
set_tests_properties(unit.handout.student PROPERTIES COST 100 TIMEOUT 1800)
