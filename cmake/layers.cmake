# Fails if a file under ROOT includes one that docs/architecture.md does not allow it. Run it with `cmake -P`.

cmake_minimum_required(VERSION 3.28)

# What each folder's includes of our own headers may start with. A plugin names the files beside it by their bare names.
set(device "device/|unshimmer/abi")
set(plugins "${device}|plugins/|unshimmer/")
set(graph "${plugins}|graph/|lib/files/")
set(lib "lib/|unshimmer/(seed|without_ipp)")
set(kit "lib/|kit/|unshimmer/")
set(nodes "${kit}|[^/]*$")
set(tools "${lib}")
set(commands "${graph}|lib/|commands/")
set(cli "${commands}|cli/")
set(python "python/|unshimmer/")
set(tests "${cli}|kit/|tests/|samples/|[^/]*$")

foreach(folder device plugins graph lib kit nodes tools commands cli python tests)
    file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${folder}/*.[ch] ${ROOT}/${folder}/*.[ch]pp ${ROOT}/${folder}/*.cu)
    foreach(file IN LISTS files)
        file(STRINGS ${ROOT}/${file} lines
            REGEX "^ *# *include *(\"|<(unshimmer|device|plugins|graph|lib|kit|nodes|tools|commands|cli|python|tests)/)")
        foreach(line IN LISTS lines)
            string(REGEX REPLACE "^[^\"<]*[\"<]([^\">]*).*" "\\1" header "${line}")
            if(NOT header MATCHES "^(${${folder}})" OR header MATCHES "\\.\\./")
                message(SEND_ERROR "${file}: a file in ${folder}/ may not include ${header}; see docs/architecture.md")
            endif()
        endforeach()
    endforeach()
endforeach()
