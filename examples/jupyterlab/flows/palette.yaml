name: The command palette
variants: [desktop]
steps:
  - include: { flow: _open.yaml, with: { workspace: palette } }
  - press: ControlOrMeta+Shift+C
  - fill: { selector: .jp-ModalCommandPalette input, value: theme }
  - assert: { selector: .jp-ModalCommandPalette, contains: JupyterLab Dark }
  - ask: Are the matches highlighted?
