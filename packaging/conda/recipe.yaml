# From the root of a checkout: rattler-build build --recipe packaging/conda --output-dir DIR

package:
  name: unshimmer
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  skip: not linux
  # Without nvcc, so that the package does not depend on what the building machine has.
  script:
    - cmake -B build -G Ninja ${CMAKE_ARGS} -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$PREFIX"
      -DBUILD_TESTING=OFF -DUNSHIMMER_NVCC=OFF -DUNSHIMMER_DEPENDENCY_PREFIX=
    - cmake --build build --target product training -j "$CPU_COUNT"
    - cmake --install build

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.28
    - ninja
    - pkg-config
  host:
    - libopencv 4.13.* headless*
    - ffmpeg >=8.1,<9 gpl*
    - exiv2 0.28.*
    - pugixml
    - libheif
    - cfitsio
    - tbb-devel
    - libboost-devel
    - nlohmann_json
    - fmt 12.*
    - indicators
    - libcurl
    - openssl
    - zlib
    - libarchive
    - icu
    - onnx 1.21.*
    - flatbuffers
    - libprotobuf
    - libabseil
    - libopenvino
    - libtorch 2.10.* cpu_generic*
    - python
    - nanobind 2.*
    - face_recognition_models  # dlib's recogniser, which the build converts
  run:
    - python
    - numpy
    - libopencv * headless*
    - ffmpeg * gpl*  # for libx264
    - ${{ pin_compatible('onnx', upper_bound='x.x') }}
    - ${{ pin_compatible('libopenvino', upper_bound='x.x.x') }}

tests:
  - script:
      - unshimmer restore "$PREFIX/share/unshimmer/demo/portrait.png" -o restored.png
      - unshimmer verify restored.png "$PREFIX/share/unshimmer/demo/portrait.png"
      - python "$PREFIX/share/unshimmer/samples/python/restore_one_person.py"
        "$PREFIX/share/unshimmer/demo/portrait.png" restored.png again.png
      - cmp restored.png again.png

about:
  summary: Restores and recognises faces filmed through atmospheric turbulence
  description: Each model's card, in share/unshimmer/models, has the terms of its weights.
  license: Apache-2.0
  license_file: LICENSE
