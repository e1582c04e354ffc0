"""The inner loops: plain Python, compiled with the C types in the .pxd beside each file."""
