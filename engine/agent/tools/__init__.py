"""The tools that the model and `eval` call, and the workbench that they act on."""
