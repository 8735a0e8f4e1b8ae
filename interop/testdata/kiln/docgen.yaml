name: Kiln
summary: How to run a pottery kiln.
