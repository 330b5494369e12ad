"""What an agent does with a plugin: the processes that it starts and the text that it offers."""
