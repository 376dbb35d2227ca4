name: Dialogs
variants: [desktop]
steps:
  - include: { flow: _open.yaml, with: { workspace: dialogs } }
  - click: { role: menuitem, name: Help, exact: true }
  - click: { role: menuitem, name: About JupyterLab }
  - assert: { selector: .jp-Dialog, contains: Version }
  - ask: Is the About dialog tidy?
  - click: { role: button, name: Close, exact: true }
  - click: { role: menuitem, name: File, exact: true }
  - click: { role: menuitem, name: Open from Path }
  - fill: { selector: .jp-Dialog input, value: missing.txt }
  - click: { selector: .jp-Dialog .jp-mod-accept }
  - assert: { selector: .jp-Dialog, contains: Cannot open }
  - ask: Does the error say what went wrong?
