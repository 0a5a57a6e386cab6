#pragma once

// All that we use of libtorch, precompiled once. Its C++ front end, <torch/torch.h>, would double the cost of each
// file.

#pragma GCC system_header

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Parallel.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/custom_function.h>
