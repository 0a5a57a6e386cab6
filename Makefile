# Each target first creates .env/, which holds the compiler and every library.

CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
BIN := $(CURDIR)/.env/bin
CMAKE := "$(BIN)/cmake"
CTEST := "$(BIN)/ctest"
ENVIRONMENT := .env/.complete
# LIBTORCH=DIR trains with that libtorch, such as one with CUDA, and LIBTORCH=none with none. The build remembers it.
libtorch_setting = $(if $(filter command line,$(origin LIBTORCH)),"-DUNSHIMMER_LIBTORCH=$(LIBTORCH)")

# For `make cuda`: where its OpenCV goes, and the GPUs to compile for.
OPENCV ?= $(CURDIR)/.opencv
CUDA_ARCHITECTURES ?= 80-real;90

# $(call build,PRESET,TARGETS[,SETTINGS])
build = $(CMAKE) --preset $(1) $(3) $(libtorch_setting) --log-level=warning && \
    $(CMAKE) --build --preset $(1) -j $(JOBS) --target $(2)

.PHONY: all cuda stream-checks gpu-checks gpu-bundle install demo test tsan asan benchmark lint format reference clean
.NOTPARALLEL:

all: $(ENVIRONMENT)
	$(call build,release,product training)

# Some shells leave the tilde in PREFIX=~/DIR alone.
install: all
	$(CMAKE) --install build/release --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

demo: $(ENVIRONMENT)
	$(call build,release,product)
	PATH="$(CURDIR)/build/release/bin:$(BIN):$$PATH" share/demo/demo.sh build/demo

test: $(ENVIRONMENT)
	$(call build,release,all)
	$(CTEST) --preset release -j $(JOBS)

tsan asan: $(ENVIRONMENT)
	$(call build,$@,tests)
	$(CTEST) --preset $@ -j $(JOBS)

# CASES="engine enrol" times only those. A peer that could not be installed is skipped.
benchmark: $(ENVIRONMENT)
	-$(MAKE) .peers/.complete
	$(call build,release,product benchmarks)
	"$(BIN)/python" -B tests/benchmarks/speed $(CASES)

cuda_settings = -DOpenCV_DIR="$(OPENCV)/lib/cmake/opencv4" -DCMAKE_CUDA_ARCHITECTURES="$(CUDA_ARCHITECTURES)"

cuda: $(OPENCV)/.complete
	$(call build,cuda,product training,$(cuda_settings))

stream-checks: $(ENVIRONMENT)
	$(call build,release,stream_checks)

gpu-checks: $(OPENCV)/.complete
	$(call build,cuda,gpu_checks,$(cuda_settings))
	tests/gpu/checks.sh build/cuda

gpu-bundle: $(OPENCV)/.complete
	$(call build,cuda,gpu_checks,$(cuda_settings))
	PATH="$(BIN):$$PATH" tests/gpu/pack.sh build/cuda build/gpu-checks.tar.xz

sources = git ls-files -z --cached --others --exclude-standard $(1) | xargs -0
without_toolkit = $(if $(shell command -v nvcc),,':!device/cuda.cpp' ':!samples/cuda_plugin' ':!lib/degrade/device' ':!kit/lent_stream.cpp')

# clang-tidy cannot use the header that g++ precompiled for libtorch, and reads its source instead.
lint: $(ENVIRONMENT)
	$(CMAKE) --preset release --log-level=warning
	$(call sources,'*.[ch]' '*.[ch]pp' '*.cu') "$(BIN)/clang-format" --dry-run --Werror
	$(call sources,'*.c' '*.cpp' $(without_toolkit)) -n 1 -P $(JOBS) "$(BIN)/clang-tidy" -p build/release --quiet \
	    --extra-arg=-isystem"$(CURDIR)/.env/include" --extra-arg=-Wno-ignored-gch
	"$(BIN)/ruff" check --no-cache .
	"$(BIN)/ruff" format --no-cache --check .
	"$(BIN)/mypy" --strict --cache-dir build/mypy python/unshimmer samples/python tools/recognition
	"$(BIN)/mypy" --strict --cache-dir build/mypy --ignore-missing-imports tests/benchmarks/speed
	"$(BIN)/mypy" --strict --cache-dir build/mypy --ignore-missing-imports tests/benchmarks/*.py tools/*.py

format: $(ENVIRONMENT)
	$(call sources,'*.[ch]' '*.[ch]pp' '*.cu') "$(BIN)/clang-format" -i
	"$(BIN)/ruff" format --no-cache .

# The two files that are generated from the nodes' declarations.
reference: all
	UNSHIMMER_PLUGIN_PATH= build/release/bin/unshimmer nodes --all > docs/nodes.md
	UNSHIMMER_PLUGIN_PATH= build/release/bin/unshimmer nodes --schema > share/graph.schema.json

clean:
	rm -rf build

$(ENVIRONMENT): environment.yml
	@test -n "$(CONDA)" || { \
	    echo "This needs micromamba, mamba or conda on the PATH. To install micromamba, see"; \
	    echo "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"; exit 1; } >&2
	rm -rf .env build/release build/cuda build/tsan build/asan
	"$(CONDA)" env create --yes --prefix "$(CURDIR)/.env" --file environment.yml
	touch $@

.peers/.complete: tests/benchmarks/speed/peers/environment.yml
	rm -rf .peers
	"$(CONDA)" env create --yes --prefix "$(CURDIR)/.peers" --file $<
	touch $@

$(OPENCV)/.complete: packaging/opencv/CMakeLists.txt $(ENVIRONMENT)
	PATH="$(BIN):$$PATH" $(CMAKE) -S packaging/opencv -B "$(OPENCV)/build" -G Ninja -DCMAKE_PREFIX_PATH="$(realpath .env)" \
	    -DCMAKE_INSTALL_PREFIX="$(OPENCV)" -DCUDA_ARCHITECTURES="$(CUDA_ARCHITECTURES)"
	PATH="$(BIN):$$PATH" CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) $(CMAKE) --build "$(OPENCV)/build"
	touch $@
