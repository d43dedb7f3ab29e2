"""The bundled problems. The tests compare each encoding with brute force."""
