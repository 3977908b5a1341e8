# A compiler spends seconds on the headers of even an empty file. So the files of one folder are compiled as one unit,
# which is called a unity build, and their private names must differ.

# unity_source(VARIABLE NAME FILE...) appends a generated source NAME, which includes the files, to the variable.
function(unity_source variable name)
  list(TRANSFORM ARGN REPLACE "(.+)" "#include \"\\1\"\n" OUTPUT_VARIABLE includes)
  list(JOIN includes "" includes)
  file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${name}" CONTENT "${includes}" @ONLY)
  set(${variable} ${${variable}} "${CMAKE_CURRENT_BINARY_DIR}/${name}" PARENT_SCOPE)
endfunction()

# host_sources(VARIABLE GLOB...) gives the sources to compile: a unit for each pattern of .cpp files. A file goes with
# the first pattern that matches it, in this call or an earlier one.
function(host_sources variable)
  set(sources)
  get_directory_property(taken taken_sources)
  foreach(pattern IN LISTS ARGN)
    file(GLOB files CONFIGURE_DEPENDS "${pattern}.cpp")
    list(REMOVE_ITEM files ${taken})
    list(APPEND taken ${files})
    list(LENGTH files count)
    if(KERNELSCOPE_UNITY AND count GREATER 1)
      string(MAKE_C_IDENTIFIER "${pattern}" name)
      unity_source(sources "unity/${name}.cpp" ${files})
    else()
      list(APPEND sources ${files})
    endif()
  endforeach()
  set_directory_properties(PROPERTIES taken_sources "${taken}")
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# kernel_sources(VARIABLE FILE...) gives the sources to compile for some .cu files: a unit for each folder, or for all the
# folders that have the same name in their variable unit_of_FOLDER. Without nvcc each file is compiled as C++, and
# *_tuned.cu files are left out.
function(kernel_sources variable)
  set(files ${ARGN})
  if(NOT KERNELSCOPE_HAS_CUDA)
    list(FILTER files EXCLUDE REGEX "_tuned\\.cu$")
    set_source_files_properties(${files} PROPERTIES LANGUAGE CXX)
    set(${variable} ${files} PARENT_SCOPE)
    return()
  endif()
  set(folders)
  foreach(file IN LISTS files)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    if(KERNELSCOPE_UNITY AND DEFINED unit_of_${folder})
      set(folder ${unit_of_${folder}})
    endif()
    list(APPEND folders ${folder})
    list(APPEND files_in_${folder} "${file}")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set(units)
  foreach(folder IN LISTS folders)
    unity_source(units ${folder}.cu ${files_in_${folder}})
  endforeach()
  set(${variable} ${units} PARENT_SCOPE)
endfunction()

# GCC spends a tenth of a large unit's time collecting its own garbage. With this it starts only at 512 MB.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=524288>)
