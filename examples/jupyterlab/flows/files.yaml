name: The file list
steps:
  - include: { flow: _open.yaml, with: { workspace: files } }
  - assert: { selector: .jp-DirListing-item, count: 63 }
  - click: { selector: .jp-DirListing-item >> text=guide.md }
  - ask: { question: Is the selected file easy to see?, selector: "#filebrowser" }
  - scroll: { until: { text: note-60.txt, within: "#filebrowser" } }
  - rightClick: { text: note-60.txt, within: "#filebrowser" }
  - assert: { role: menuitem, name: Duplicate }
  - press: Escape
  - doubleClick: { text: note-60.txt, within: "#filebrowser" }
  - assert: { selector: .jp-FileEditor, contains: note 60 }
