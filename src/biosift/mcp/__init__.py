"""A library, served to assistants over the Model Context Protocol."""
