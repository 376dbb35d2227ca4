name: A notebook
variants: [desktop]
steps:
  - include: { flow: _open.yaml, with: { workspace: notebook } }
  - doubleClick: { selector: .jp-DirListing-item >> text=analysis.ipynb }
  - waitFor: { role: heading, name: Week 1 }
  - waitFor: ".jp-Notebook-ExecutionIndicator[data-status=idle]"
  - ask: Can you tell text, code and output apart?
  - click: { role: tab, name: Table of Contents }
  - assert: { selector: .jp-TableOfContents, contains: Week 8 }
  - ask: { question: Does the outline list every week?, selector: .jp-TableOfContents }
