"""The compiled core. Kernels work on plain arrays that their callers allocate."""
