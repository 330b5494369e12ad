- id: plugbay-check
  name: plugbay check
  description: Show what each coding agent will load from your plugins, and what will break.
  entry: plugbay check
  language: python
  # Deleting a script or changing its mode can break a plugin, so every commit is checked.
  always_run: true
  pass_filenames: false
