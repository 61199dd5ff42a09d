"""Paper 1: wavelet denoising, VMD, double exponential smoothing and a swarm-tuned ELM."""
