name: The file list
steps:
  - include: { flow: _open.yaml, with: { workspace: files } }
  - assert: { selector: .jp-DirListing-item, count: 63 }
  - click: { selector: .jp-DirListing-item >> text=guide.md }
  - ask: { question: Is the selected file easy to see?, selector: "#filebrowser" }
