# The server remembers each workspace, so every flow resets one of its own.
steps:
  - navigate: /lab/workspaces/${workspace}?reset
  - waitFor: .jp-Launcher
  - waitFor: { selector: "#jupyterlab-splash", state: hidden }
  - waitFor: .jp-DirListing-item
