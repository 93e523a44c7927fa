results:
  # `Memory access fault by GPU node` is left out on purpose: it is often the test's own bug.
  infrastructure:
    - pattern: 'hipErrorNoDevice|no ROCm-capable device is detected'
      meaning: the machine had no HIP device
    - pattern: 'cudaErrorNoDevice|no CUDA-capable device is detected|CUDA driver version is insufficient'
      meaning: the machine had no usable CUDA device
    - pattern: 'Unable to open /dev/kfd|while adding custom device "/dev/kfd"'
      meaning: the Linux GPU driver was unusable
    - pattern: 'No WDDM adapters found|No devices found'
      meaning: the machine had lost its GPU
    # Windows' code for a missing DLL, as hexadecimal, unsigned and signed.
    - pattern: '0xc0000135|3221225781|-1073741515|error while loading shared libraries'
      meaning: a library was missing, so the test never started
    - pattern: 'Error listing tests from executable'
      meaning: the binary crashed while its tests were being listed
    - pattern: 'runner lost communication with the server'
      meaning: the runner was lost
    - pattern: 'invalid device function|invalid kernel file|hipErrorInvalid(DeviceFunction|KernelFile)'
      meaning: the tests were built for another GPU
      min_tests: 50
    - pattern: 'HW Exception by GPU node.*GPU Hang'
      meaning: the GPU hung
      hang: true
