# The peers of `make benchmark`. They stay out of .env/, so that none can change what the product links to.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - py-opencv=4.13.*=headless*
  - onnxruntime=*=*cpu*
  - onnx
  - pytorch-cpu
  - dlib=*=cpu*
  - face_recognition_models
  - gstreamer
  - vapoursynth
