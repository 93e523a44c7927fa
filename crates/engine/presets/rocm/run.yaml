run:
  # For `run` and for every report. Sentences such as "Skipping test" need no marker.
  skip_markers:
    - HIP_SKIP_THIS_TEST
    # Older hip-tests print these and return.
    - Number of devices are < 2
    - Machine does not seem to have P2P
    - Does not have P2P capability
    - Machine does not support Virtual Memory Management
    - Does not support HostPinned Memory
    - Not enough GPUs to run
    - deviceCount less then 2
    - P2P capability is not present
    - No of devices are less than 2
    - No of Devices < 2
    - NumDevices <2
    - NumDevices are less than 2
    - need atleast two Gpus
    - Cooperative group support not available
    - Coherence memory allocation failed
    - Assembly file does not exist
    - Resources not available for thread creation
    - Exiting test since
  infrastructure:
    - error while loading shared libraries
    - hipErrorNoDevice
    - no ROCm-capable device is detected
    - Unable to open /dev/kfd
    - No WDDM adapters found
    - No devices found
    - cudaErrorNoDevice
    - no CUDA-capable device is detected
    - CUDA driver version is insufficient
  recorded_variables:
    - HIP_TEST_LEVEL
    - HIP_VISIBLE_DEVICES
    - ROCR_VISIBLE_DEVICES
    - CUDA_VISIBLE_DEVICES
    - HSA_OVERRIDE_GFX_VERSION
    - HSA_XNACK
    - GPU_ENABLE_PAL

rules:
  proof:
    # hip-tests matches an architecture on AMD Linux only, and `linux` on NVIDIA only.
    served_by:
      gfx*: [amd_linux]
      linux_gfx*: [amd_linux]
      linux: [nvidia_linux]
      windows: [amd_windows, nvidia_windows]
      # TheRock's targets, such as linux/gfx950-dcgpu.
      linux/*: [amd_linux]
      windows/*: [amd_windows]
      # rocm-libraries' test categories.
      gfx*_windows: [amd_windows]
      # chipStar, where a backend alone means that backend on any host.
      ANY/LEVEL0_GPU: [LEVEL0_GPU]
      ANY/OPENCL_CPU: [OPENCL_CPU]
      ANY/OPENCL_GPU: [OPENCL_GPU]
      ANY/OPENCL_POCL: [OPENCL_POCL]
      ANY/ALL: [ALL]
