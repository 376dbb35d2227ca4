name: The menu bar
variants: [desktop]
steps:
  - include: { flow: _open.yaml, with: { workspace: menus } }
  - click: { role: menuitem, name: File, exact: true }
  - assert: { role: menuitem, name: New Launcher }
  - ask: Is the File menu easy to scan?
  - hover: { selector: ".lm-Menu-item[data-type=submenu] >> nth=0" }
  - waitFor: { role: menuitem, name: Markdown File }
  - ask: Does the New submenu line up with its parent?
