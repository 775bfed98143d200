"""What a study can ask. A task is a `task.Task` in `registry`, and a template of its name."""
