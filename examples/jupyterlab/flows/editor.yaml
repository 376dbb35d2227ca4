name: The text editor
variants: [desktop]
steps:
  - include: { flow: _open.yaml, with: { workspace: editor } }
  - doubleClick: { selector: .jp-DirListing-item >> text=budget.py }
  - assert: { selector: .jp-FileEditor, contains: def month_1 }
  - ask: Is the code readable?
