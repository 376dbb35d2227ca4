name: The launcher
steps:
  - include: { flow: _open.yaml, with: { workspace: launcher } }
  - assert: { selector: .jp-LauncherCard, nth: 0, contains: Python 3 }
  - ask: Is it clear how to start a notebook?
