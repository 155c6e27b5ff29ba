# A CPU, one GPU or Apple silicon. PopNet picks the device and the precision.
compute_environment: LOCAL_MACHINE
distributed_type: "NO"
num_machines: 1
num_processes: 1
