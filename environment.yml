name: unshimmer
channels: [conda-forge, nodefaults]
dependencies:
  # Build
  - gxx=14
  - cmake
  - ninja
  - pkg-config
  # Libraries
  - libopencv=4.13.*=headless*  # version 5's engine has no OpenVINO or CUDA back end
  - ffmpeg >=8.1,<9 gpl*
  - exiv2=0.28  # EXIF, IPTC, XMP and profiles in picture files
  - pugixml  # edits XMP
  - libheif  # HEIC and AVIF
  - cfitsio
  - tbb-devel
  - libboost-devel
  - nlohmann_json
  - fmt=12
  - indicators
  - libcurl
  - openssl
  - zlib
  - libarchive
  - icu
  - onnx=1.21
  - flatbuffers
  - face_recognition_models  # dlib's recogniser
  # The Python module
  - python>=3.11
  - nanobind=2
  - numpy
  # Training. The MKL build would replace the BLAS under OpenCV too; this one has oneDNN all the same.
  - libtorch=2.10.*=cpu_generic*
  # Tests and checks
  - gtest
  - gmock
  - benchmark
  - clang-format=22
  - clang-tools=22
  - clang-22  # the built-in headers that clang-tidy needs
  - ruff
  - mypy
  - pytest
  - pillow  # for tools/
  - pip>=25.3  # for `make cuda`
