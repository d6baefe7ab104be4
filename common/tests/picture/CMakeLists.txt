if(NOT TARGET gpumem_picture)
  return()
endif()

gpumem_add_script_test(unit.picture.commands gpumem-learn commands)

file(STRINGS drawing_test.sh drawings REGEX "^draws_[a-z_]+\\(\\)")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS drawing_test.sh)
list(TRANSFORM drawings REPLACE "^draws_([a-z_]+).*" "\\1")
foreach(drawing IN LISTS drawings)
  foreach(backend IN ITEMS sim gpu)
    gpumem_add_script_test(${backend}.picture.${drawing} gpumem-learn drawing ${backend} ${drawing})
  endforeach()
endforeach()
